// What is asked of me, how long I have, and the board's buttons.

import { beginsWith, commandOf } from "../core/buttons.js";
import { byId, draw, el, keyedButton, redraw, speak } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { buttonFor, send } from "../core/sending.js";
import { get } from "../core/server.js";
import { isMine, myTables, state } from "../core/state.js";
import { rich, words } from "../core/text.js";
import { showDeadline } from "./clock.js";
import { cupsWaiting } from "./cups.js";
import { drawPicker } from "./picker.js";

/** The shortcuts of moves, by command. @type {Record<string, string | undefined>} */
const KEYS = { liar: "X", roll: "R" };

let announcedTurn = "";
/** @type {{askedAbout: string, code: string | null}} */
let rematch = { askedAbout: "", code: null };

/**
 * The rows of buttons for the controls. The menu and the odds have places of their own.
 * @param {Board} board @param {boolean} hasRematch
 */
function rowsFor({ buttons = [] }, hasRematch) {
  /** @param {Button} button */
  const isShown = (button) =>
    !["plan", "odds"].includes(commandOf(button)) && !(hasRematch && beginsWith(button, "rematch"));
  return buttons.map((row) => row.filter(isShown)).filter((row) => row.length);
}

/** @param {Board} board */
export function drawControls(board) {
  const { text, status, is_my_turn: isMyTurn } = board;
  const next = rematchOf(board);
  const rows = rowsFor(board, Boolean(next));
  const heading = isMyTurn ? "your_turn" : board.is_booked && status !== "lobby" && "booked";
  byId("controls").classList.toggle("my-turn", isMyTurn);
  byId("controls").dataset.about = `${board.table} ${isMyTurn && board.turn}`;
  draw(
    byId("turn"),
    [board.table, heading, cupsWaiting(board)],
    () => heading && drawHeading(board, heading),
  );
  const prompt = status === "finished" ? [] : text;
  draw(byId("prompt"), prompt, () => rich(prompt));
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
  const more = cupsWaiting(board);
  const sign = { id: "cups-waiting", title: more, role: "img", "aria-label": more };
  return [
    el("h2", {}, words(heading)),
    more && el("span", sign, `+${board.cups_waiting}`, el("i.cup")),
    board.is_my_turn && keyedButton("odds", onclick, words("odds"), { class: "plain" }),
  ];
}

/** @param {Button[]} row */
function drawRow(row) {
  const buttons = row.map((button) => buttonFor(button, KEYS[commandOf(button)]));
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
  if (announcedTurn === before) return;
  if (!announcedTurn) return speak("");
  // An Enter that was meant for the last cup must not press the same button for this one.
  if (byId("controls").contains(document.activeElement)) byId("controls").focus({ preventScroll: true });
  speak([words("your_turn"), byId("prompt").textContent, cupsWaiting(board)].filter(Boolean).join(" "));
}
