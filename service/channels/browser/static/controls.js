// What is asked of me, how long I have, and the board's buttons.

import { buttonFor, send } from "./asking.js";
import { showDeadline } from "./clock.js";
import { cupsWaiting } from "./cups.js";
import { byId, draw, el, redraw, rich, speak, words } from "./dom.js";
import { guard } from "./guard.js";
import { go } from "./navigation.js";
import { drawPicker } from "./picker.js";
import { get } from "./server.js";
import { commandOf, isMine, myTables, state } from "./state.js";
import { isVote } from "./votes.js";

export const KEYS = { liar: "X", roll: "R" };

let offered = { turn: "", moves: "" };
let rematch = { askedAbout: null, code: null };

const isSetting = (row) => commandOf(row[0]).startsWith("set ");

/** The page has its own places for votes, the menu, the odds and the options. A preset that the lobby offers stays. */
function rowsFor(board, hasRematch) {
  const all = (board.buttons ?? []).filter((row) => row.length);
  const isPreset = (row) => row.length === 1 && row === all.find(isSetting);
  const isShown = (button) => !["plan", "odds"].includes(commandOf(button)) && !(hasRematch && commandOf(button).startsWith("rematch"));
  const rows = all.filter((row) => !isVote(row) && (!isSetting(row) || isPreset(row)));
  return rows.map((row) => row.filter(isShown)).filter((row) => row.length);
}

export function drawControls(board, isInPlay) {
  const { text, is_my_turn: isMyTurn } = board;
  const next = rematchOf(board);
  const rows = rowsFor(board, Boolean(next));
  const heading = isMyTurn ? "your_turn" : board.is_booked && "booked";
  byId("controls").classList.toggle("my-turn", isMyTurn);
  draw(byId("turn"), [board.table, heading, cupsWaiting(board)], () => heading && drawHeading(board, heading));
  draw(byId("prompt"), isInPlay && text, () => isInPlay && rich(text));
  drawPicker(board);
  draw(byId("buttons"), rows, () => rows.map(drawRow));
  const waiting = !isMyTurn && myTables().find((each) => each.is_my_turn);
  const elsewhere = next ? [next, words("to_rematch")] : waiting && [waiting.table, words("your_turn_at", { code: waiting.table })];
  draw(byId("elsewhere"), elsewhere, () => elsewhere && drawWayTo(...elsewhere));
  showDeadline(board);
  noteOffer(board, rows);
}

function drawWayTo(code, label) {
  const onclick = (event) => {
    event.preventDefault();
    go(code);
  };
  return el("a.button.primary", { href: `#${code}`, onclick }, label);
}

function drawHeading(board, heading) {
  const onclick = () => send({ text: "/odds", table: board.table });
  return [
    el("h2", {}, words(heading)),
    cupsWaiting(board) && el("span", { id: "cups-waiting", title: cupsWaiting(board), role: "img", "aria-label": cupsWaiting(board) }, `+${board.cups_waiting}`, el("i.cup")),
    board.is_my_turn && el("button.plain", { type: "button", "data-key": "odds", onclick }, words("odds")),
  ];
}

function drawRow(row) {
  const buttons = row.map((button) => buttonFor(button, KEYS[commandOf(button)]));
  // Whether a group's card shows its options is nothing to this page.
  for (const button of buttons) if (button.dataset.key === "options") button.textContent = words("screen_options");
  return el("div.row", {}, buttons);
}

/** A finished table's board is not drawn again for its rematch, so that is looked up whenever I gain a table. */
function rematchOf({ table: code, status }) {
  if (status !== "finished") return null;
  const about = [code, ...[...state.boards.values()].filter(isMine).map(({ table }) => table)].join();
  if (rematch.askedAbout !== about) {
    const asking = (rematch = { askedAbout: about, code: null });
    get(`/browser/invitations/${code}`).then((found) => {
      asking.code = found.code !== code && found.status !== "closed" ? found.code : null;
      if (asking.code) redraw();
    }, () => {});
  }
  return rematch.code;
}

/** Guards buttons that have just changed, and announces a new turn. */
function noteOffer(board, rows) {
  const before = offered;
  const commands = [board.status, board.picks.length, rows.flat().map(commandOf)];
  offered = { turn: board.is_my_turn ? `${board.table} ${board.turn}` : "", moves: JSON.stringify(commands) };
  if (board.status === "lobby" || (offered.turn === before.turn && offered.moves === before.moves)) return;
  guard();
  if (!offered.turn || offered.turn === before.turn) return;
  // A second Enter must not press the same button for the next cup.
  if (byId("controls").contains(document.activeElement)) byId("controls").focus({ preventScroll: true });
  speak([words("your_turn"), byId("prompt").textContent, cupsWaiting(board)].filter(Boolean).join(" "));
}
