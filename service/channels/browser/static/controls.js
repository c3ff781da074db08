// What is asked of me, how long I have, and the board's buttons.

import { buttonFor } from "./asking.js";
import { showDeadline } from "./clock.js";
import { byId, draw, el, rich, words } from "./dom.js";
import { drawPicker } from "./picker.js";
import { commandOf } from "./state.js";

export const KEYS = { liar: "X", roll: "R" };

export function drawControls(board) {
  const { text, is_my_turn: isMyTurn, is_booked: isBooked, buttons = [] } = board;
  const controls = byId("controls");
  const hasBecomeMine = isMyTurn && !controls.classList.contains("my-turn");
  controls.classList.toggle("my-turn", isMyTurn);
  draw(byId("prompt"), [text, isMyTurn, isBooked], () => [
    isMyTurn && el("h2", {}, words("your_turn")),
    el("p", {}, rich(text)),
    isBooked && el("p", {}, words("booked")),
  ]);
  drawPicker(board);
  draw(byId("buttons"), buttons, () =>
    buttons.map((row) => el("div.row", {}, row.map((button) => buttonFor(button, KEYS[commandOf(button)])))),
  );
  showDeadline(board);
  if (hasBecomeMine && !document.activeElement.matches("input")) controls.scrollIntoView({ block: "nearest" });
}
