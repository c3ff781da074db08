// What is asked of me, how long I have, and the board's buttons.

import { buttonFor } from "./asking.js";
import { byId, draw, el, rich, words } from "./dom.js";
import { drawPicker } from "./picker.js";
import { commandOf, serverTime } from "./state.js";

export const KEYS = { liar: "X", roll: "R" };
const URGENT = 10;

let deadline = null;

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
  deadline = board.deadline;
  drawClock();
  if (hasBecomeMine && !document.activeElement.matches("input")) controls.scrollIntoView({ block: "nearest" });
}

function drawClock() {
  const clock = byId("clock");
  clock.hidden = deadline === null;
  if (clock.hidden) return;
  const left = Math.max(0, Math.ceil(deadline - serverTime() / 1000));
  const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  const padded = (number) => `${number}`.padStart(2, "0");
  const time = hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
  draw(clock, time, () => words("time_left", { time }));
  clock.classList.toggle("urgent", left <= URGENT);
}

setInterval(drawClock, 250);
