// What is asked of me, how long I have, and the board's buttons.

import { buttonFor, hasJustActed } from "./asking.js";
import { showDeadline } from "./clock.js";
import { cupsWaiting, shownCup } from "./cups.js";
import { byId, draw, el, rich, speak, words } from "./dom.js";
import { guard } from "./guard.js";
import { drawPicker } from "./picker.js";
import { commandOf } from "./state.js";

export const KEYS = { liar: "X", roll: "R" };

let offered = { turn: "", moves: "" };

export function drawControls(board) {
  const { text, is_my_turn: isMyTurn, is_booked: isBooked } = board;
  const rows = board.buttons ?? [];
  const [buttons, votes] = [rows.filter((row) => !isVote(row)), rows.filter(isVote)];
  const cup = isMyTurn && shownCup(board);
  byId("controls").classList.toggle("my-turn", isMyTurn);
  draw(byId("prompt"), [text, isMyTurn, isBooked], () => [
    isMyTurn && el("h2", {}, words("your_turn")),
    el("p", {}, rich(text)),
    isBooked && el("p", {}, words("booked")),
  ]);
  byId("cups-waiting").textContent = cupsWaiting(board) || "";
  drawPicker(board);
  draw(byId("buttons"), buttons, () => buttons.map(drawRow));
  draw(byId("votes"), votes, () => votes.map(drawRow));
  showDeadline(board);
  noteOffer(board, buttons, cup);
}

const drawRow = (row) => el("div.row", {}, row.map((button) => buttonFor(button, KEYS[commandOf(button)])));

const isVote = (row) => row.some((button) => commandOf(button).startsWith("vote "));

function noteOffer(board, buttons, cup) {
  const before = offered;
  const commands = [board.status, board.picks.length, buttons.flat().map(commandOf)];
  offered = { turn: board.is_my_turn ? `${board.table} ${board.turn}` : "", moves: JSON.stringify(commands) };
  if (board.status === "lobby" || (offered.turn === before.turn && offered.moves === before.moves)) return;
  if (hasJustActed()) guard();
  if (!cup || offered.turn === before.turn) return;
  // A second Enter must not press the same button for the next cup.
  if (byId("controls").contains(document.activeElement)) byId("controls").focus({ preventScroll: true });
  speak([cup.name, cupsWaiting(board)].filter(Boolean).join(". "));
}
