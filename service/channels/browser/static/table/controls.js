// What is asked of me, how long I have, and the board's buttons.

import { beginsWith, commandOf } from "../core/buttons.js";
import { byId, draw, el, redraw, speak } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { buttonFor, send } from "../core/sending.js";
import { get } from "../core/server.js";
import { isMine, myTables, state } from "../core/state.js";
import { rich, words } from "../core/text.js";
import { showDeadline } from "./clock.js";
import { cupsWaiting } from "./cups.js";
import { drawPicker } from "./picker.js";
import { isVote } from "./votes.js";

/** The shortcuts of moves, by command. @type {Record<string, string | undefined>} */
const KEYS = { liar: "X", roll: "R" };

let announcedTurn = "";
/** @type {{askedAbout: string, code: string | null}} */
let rematch = { askedAbout: "", code: null };

/** @param {Button[]} row */
const isSetting = (row) => beginsWith(row[0], "set");

/**
 * The rows of buttons for the controls. Votes, the menu, the odds and the options have places of their own,
 * but a preset that the lobby offers stays.
 * @param {Board} board @param {boolean} hasRematch
 */
function rowsFor(board, hasRematch) {
  const all = (board.buttons ?? []).filter((row) => row.length);
  /** @param {Button[]} row */
  const isPreset = (row) => row.length === 1 && row === all.find(isSetting);
  /** @param {Button} button */
  const isShown = (button) =>
    !["plan", "odds"].includes(commandOf(button)) && !(hasRematch && beginsWith(button, "rematch"));
  const rows = all.filter((row) => !isVote(row) && (!isSetting(row) || isPreset(row)));
  return rows.map((row) => row.filter(isShown)).filter((row) => row.length);
}

/** @param {Board} board @param {boolean} isInPlay */
export function drawControls(board, isInPlay) {
  const { text, is_my_turn: isMyTurn } = board;
  const next = rematchOf(board);
  const rows = rowsFor(board, Boolean(next));
  const heading = isMyTurn ? "your_turn" : board.is_booked && board.status !== "lobby" && "booked";
  byId("controls").classList.toggle("my-turn", isMyTurn);
  byId("controls").dataset.about = `${board.table} ${isMyTurn && board.turn}`;
  draw(
    byId("turn"),
    [board.table, heading, cupsWaiting(board)],
    () => heading && drawHeading(board, heading),
  );
  draw(byId("prompt"), isInPlay && text, () => isInPlay && rich(text));
  drawPicker(board);
  draw(byId("buttons"), rows, () => rows.map(drawRow));
  const waiting = !isMyTurn && myTables().find((each) => each.is_my_turn);
  const elsewhere = next
    ? { code: next, label: words("to_rematch") }
    : waiting && { code: waiting.table, label: words("your_turn_at", { code: waiting.table }) };
  draw(byId("elsewhere"), elsewhere, () => elsewhere && drawWayTo(elsewhere));
  showDeadline(board);
  announceTurn(board);
}

/** @param {{code: string, label: string}} table */
function drawWayTo({ code, label }) {
  /** @param {Event} event */
  const onclick = (event) => {
    event.preventDefault();
    go(code);
  };
  return el("a.button.primary", { href: `#${code}`, onclick }, label);
}

/** @param {Board} board @param {Server.Word} heading */
function drawHeading(board, heading) {
  const onclick = () => send({ text: "/odds", table: board.table });
  return [
    el("h2", {}, words(heading)),
    cupsWaiting(board) &&
      el(
        "span",
        { id: "cups-waiting", title: cupsWaiting(board), role: "img", "aria-label": cupsWaiting(board) },
        `+${board.cups_waiting}`,
        el("i.cup"),
      ),
    board.is_my_turn && el("button.plain", { type: "button", "data-key": "odds", onclick }, words("odds")),
  ];
}

/** @param {Button[]} row */
function drawRow(row) {
  const buttons = row.map((button) => buttonFor(button, KEYS[commandOf(button)]));
  // The server labels this button for a group's card, on which it shows or hides the options.
  for (const button of buttons)
    if (button.dataset.key === "options") button.textContent = words("screen_options");
  return el("div.row", {}, buttons);
}

/**
 * The code of a finished table's rematch, or null. Its board does not say, so the server is asked whenever I
 * gain a table.
 * @param {Board} board
 */
function rematchOf({ table: code, status }) {
  if (status !== "finished") return null;
  const about = [code, ...[...state.boards.values()].filter(isMine).map(({ table }) => table)].join();
  if (rematch.askedAbout !== about) {
    rematch = { askedAbout: about, code: null };
    const asking = rematch;
    get("/browser/invitations/{code}", { code }).then(
      (found) => {
        asking.code = found.code !== code && found.status !== "closed" ? found.code : null;
        if (asking.code) redraw();
      },
      () => {},
    );
  }
  return rematch.code;
}

/** @param {Board} board */
function announceTurn(board) {
  const before = announcedTurn;
  announcedTurn = board.is_my_turn ? `${board.table} ${board.turn}` : "";
  if (!announcedTurn || announcedTurn === before) return;
  // An Enter that was meant for the last cup must not press the same button for this one.
  if (byId("controls").contains(document.activeElement)) byId("controls").focus({ preventScroll: true });
  speak([words("your_turn"), byId("prompt").textContent, cupsWaiting(board)].filter(Boolean).join(" "));
}
