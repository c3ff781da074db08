// Alerts: lessons, and what has happened to me. Each stays, across reloads too, until it is dismissed or I
// act at its table.

import { beginsWith, commandOf, partsOf } from "./buttons.js";
import { byId, draw, el, iconButton, redraw } from "./dom.js";
import { notice } from "./notes.js";
import { buttonRows } from "./sending.js";
import { boardOf, isMine, serverTime, state } from "./state.js";
import { covered, rememberedList } from "./storage.js";
import { linesOf, rich, words } from "./text.js";

const WORTH_TELLING_FOR = 7 * 24 * 3600 * 1000;
const dismissed = rememberedList("dismissed-alerts");
/** Which of a lesson's tips is on show, by the lesson's number. @type {Map<number, number>} */
const tipOnShow = new Map();

const allAlerts = () =>
  state.lines.filter((line) => line.is_alert && serverTime() - line.number < WORTH_TELLING_FOR);

/**
 * Whether the alert has a button that opens that table.
 * @param {Line} line @param {string | undefined} code
 */
const leadsTo = (line, code) =>
  line.table === code && line.buttons.flat().some((button) => ["status", "join"].includes(commandOf(button)));

/** Open invitations to tables at which I have no seat. Home lists them, dismissed or not. */
export const invitations = () => allAlerts().filter(isInvitation);

/** @param {Line} line */
function isInvitation({ table, buttons }) {
  const board = boardOf(table);
  return !(board && isMine(board)) && buttons.flat().some((button) => commandOf(button) === "join");
}

/** @param {(line: Line) => boolean} isMeant */
function dismiss(isMeant) {
  const gone = allAlerts().filter((line) => dismissed.has(line.number) || isMeant(line));
  dismissed.set(gone.map((line) => line.number));
}

/**
 * Whether an alert is stale: each change of a lobby's options replaces the last, and a lesson is for one
 * turn.
 * @param {Line} line @param {Line[]} alerts
 */
function isOutdated(line, alerts) {
  const board = boardOf(line.table);
  const hasSequel = alerts.some(
    (each) => each.table === line.table && each.is_secret === line.is_secret && each.number > line.number,
  );
  if (line.is_secret)
    return hasSequel || (board !== undefined && board.number > line.number && !board.is_my_turn);
  return hasSequel && board?.status === "lobby";
}

/** @param {Place} place */
export function drawAlerts({ screen, code }) {
  const alerts = allAlerts();
  /** @param {Line} line */
  const isDone = (line) => !dismissed.has(line.number) && (leadsTo(line, code) || isOutdated(line, alerts));
  if (alerts.some(isDone)) dismiss(isDone);
  // A lesson makes sense only beside its table, and may give away my dice.
  /** @param {Line} line */
  const fitsHere = (line) => !line.is_secret || (screen === "table" && line.table === code && !covered.isOn);
  /** @param {Line} line */
  const isListed = (line) => screen === "home" && leadsTo(line, line.table ?? "");
  // A vote that wants my answer is drawn from its board, with its present count.
  /** @param {Line} line */
  const isDrawn = (line) =>
    (screen === "home" || (line.table === code && ["table", "menu"].includes(screen))) &&
    line.buttons.flat().some((button) => beginsWith(button, "vote"));
  const open = alerts
    .filter((line) => !dismissed.has(line.number) && fitsHere(line) && !isListed(line) && !isDrawn(line))
    .reverse();
  draw(byId("alerts"), [open, code, [...tipOnShow]], () => open.map((line) => drawAlert(line, code)));
}

/** @param {Line} line @param {string | undefined} code The table on show. */
function drawAlert(line, code) {
  const board = boardOf(line.table);
  const source =
    board &&
    line.table !== code &&
    el("small", {}, `${board.title} · ${words("table", { code: board.table })}`);
  const close = () => {
    dismiss((each) => each.number === line.number);
    redraw();
  };
  const { text, next } = line.is_secret ? pageOf(line) : { text: line.text, next: null };
  const content = [source, el("p", {}, rich(text)), buttonRows(line.buttons)];
  const box = notice(content, close, line.is_secret ? "lesson" : "");
  if (next) box.lastElementChild?.replaceWith(next);
  return box;
}

/**
 * A lesson shows one tip at a time, above its last line, which says what to try. Returns that text, and the
 * button to the next tip if there is one.
 * @param {Line} line
 */
function pageOf({ number, text }) {
  const [tips, shown] = [linesOf(text), tipOnShow.get(number) ?? 0];
  const advice = tips.pop() ?? [];
  if (tips.length < 2) return { text, next: null };
  const onclick = () => {
    tipOnShow.set(number, shown + 1);
    redraw();
  };
  const next = shown + 1 < tips.length && iconButton("next-tip", onclick, "→", words("next_tip"));
  return { text: [...tips[shown], "\n", ...advice], next };
}

addEventListener("pressed", ({ detail: button }) => {
  const { table } = partsOf(button);
  if (table) dismiss((line) => line.table === table);
  redraw();
});
