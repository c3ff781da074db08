// Lessons, and what has happened to me. They stay until they are dismissed or I act at their table, across reloads too.

import { buttonRows } from "./asking.js";
import { byId, draw, el, redraw, rich, words } from "./dom.js";
import { covered } from "./hand.js";
import { notice } from "./notes.js";
import { commandOf, serverTime, state } from "./state.js";
import { rememberedList } from "./storage.js";

const WORTH_TELLING_FOR = 7 * 24 * 3600 * 1000;
const dismissed = rememberedList("dismissed-alerts");

const allAlerts = () => state.lines.filter((line) => line.is_alert && serverTime() - line.number < WORTH_TELLING_FOR);

const leadsTo = (line, code) => line.table === code && line.buttons.flat().some((button) => commandOf(button) === "status");

/** Whether someone else has opened that table for me. */
export const isOffered = (code) => allAlerts().some((line) => leadsTo(line, code));

function dismiss(isMeant) {
  const gone = allAlerts().filter((line) => dismissed.has(line.number) || isMeant(line));
  dismissed.set(gone.map((line) => line.number));
}

/** A change of a lobby's options outdates the last, and a lesson is for one choice. */
function isOutdated(line, alerts) {
  const board = state.boards.get(line.table);
  const hasSequel = alerts.some((each) => each.table === line.table && each.is_secret === line.is_secret && each.number > line.number);
  if (line.is_secret) return hasSequel || (board?.number > line.number && !board.is_my_turn);
  return hasSequel && board?.status === "lobby";
}

/** `code` is the table on show, if any. */
export function drawAlerts({ screen, code }) {
  const alerts = allAlerts();
  const isDone = (line) => !dismissed.has(line.number) && (leadsTo(line, code) || isOutdated(line, alerts));
  if (alerts.some(isDone)) dismiss(isDone);
  // A lesson makes sense only beside its table, and may go by my dice.
  const fitsHere = (line) => !line.is_secret || (screen === "table" && line.table === code && !covered.isOn);
  const open = alerts.filter((line) => !dismissed.has(line.number) && fitsHere(line)).reverse();
  draw(byId("alerts"), [open, code], () => open.map((line) => drawAlert(line, code)));
}

function drawAlert(line, code) {
  const board = state.boards.get(line.table);
  const source = board && line.table !== code && el("small", {}, `${board.title} · ${words("table", { code: line.table })}`);
  const close = () => {
    dismiss((each) => each.number === line.number);
    redraw();
  };
  return notice([source, el("p", {}, rich(line.text)), buttonRows(line.buttons)], close, line.is_secret && "lesson");
}

addEventListener("acted", ({ detail: code }) => {
  dismiss((line) => line.table === code);
  redraw();
});
