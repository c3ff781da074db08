// Lifting the cup on each round that has ended since I last looked, in order, over the table.

import { byId, draw } from "../core/dom.js";
import { get } from "../core/server.js";
import { boardOf, serverTime, state } from "../core/state.js";
import { rememberedByTable } from "../core/storage.js";
import { plain, words } from "../core/text.js";
import { isInView } from "../core/visibility.js";
import { drawReactions, drawReveal } from "./reveal.js";

/**
 * `index` is that of the reveal on show. One that `advances` goes on to the next by itself.
 * @typedef {{code: string, reveals: Server.BoardReveal[], index: number, advances: boolean}} Playback
 */

const LIFT_TIME = 1500;
const TIME_PER_CHARACTER = 30;
const TIME_PER_DIE = 600;
/** With less than this left of a turn, a reveal never waits for Continue. */
const UNHURRIED = 5 * 60_000;
const overlay = byId("playback");
/** The number of the last reveal that this browser has shown. @type {ByTable<number>} */
const seen = rememberedByTable("seen-reveals");

/** @type {Playback | null} */
let showing = null;
let isFetching = false;
let timer = 0;

/**
 * Notes where the playback of each table begins. In a game that this browser has never seen, only the latest
 * round counts as missed.
 */
export function noteBoards() {
  const known = seen.get();
  /** @param {Board} board */
  const firstSeen = ({ reveal, last_reveal: last = 0, status }) =>
    reveal && status !== "finished" ? last - 1 : last;
  // A restored backup can take a table back.
  /** @param {Board} board */
  const upTo = (board) => Math.min(known[board.table] ?? firstSeen(board), board.last_reveal ?? 0);
  seen.set(Object.fromEntries([...state.boards.values()].map((board) => [board.table, upTo(board)])));
}

/** The number of the last reveal at that table that has been shown, or waits to be. @param {Board} board */
const knownUpTo = ({ table, last_reveal: last = 0 }) =>
  Math.max(seen.get()[table] ?? last, showing?.reveals.at(-1)?.number ?? 0);

/** @param {Board} board */
export async function playMissedRounds(board) {
  const { table: code, last_reveal: last = 0 } = board;
  if (showing) drawCounts(showing);
  if (isFetching || !isInView() || last <= knownUpTo(board)) return;
  isFetching = true;
  const route = "/browser/tables/{code}/reveals/{seen}";
  const missed = await get(route, { code, seen: knownUpTo(board) }).catch(() => null);
  isFetching = false;
  // After a failure they are asked for again with the next update.
  if (!missed || byId("table").hidden) return;
  // The player may have gone to another table meanwhile, whose rounds had to wait for this answer.
  const { code: inView = "" } = byId("table").dataset;
  if (inView === code) {
    if (!missed.length) markSeen(code, last);
    else if (showing) showing.reveals.push(...missed);
    else start({ code, reveals: missed, index: 0, advances: true });
  }
  const latest = boardOf(inView);
  if (latest) playMissedRounds(latest);
}

/** @param {string} code @param {number} number */
function markSeen(code, number) {
  seen.set({ ...seen.get(), [code]: Math.max(number, seen.get()[code] ?? 0) });
}

/** @param {string} code @param {Server.BoardReveal} reveal */
export function playAgain(code, reveal) {
  start({ code, reveals: [reveal], index: 0, advances: false });
}

/** @param {Playback} playback */
function start(playback) {
  showing = playback;
  showOverlay(true);
  if (!document.activeElement?.matches("input")) overlay.focus({ preventScroll: true });
  show(playback);
}

/** @param {Playback} playback */
function show(playback) {
  const { code, reveals, index, advances } = playback;
  const [board, reveal] = [boardOf(code), reveals[index]];
  if (!board) return;
  byId("played").replaceChildren(drawReveal(board, reveal));
  drawCounts(playback);
  clearTimeout(timer);
  if (advances) timer = setTimeout(() => isInView() && !waitsForReader(code) && nextRound(), stayOf(reveal));
}

/** How long it takes to read a reveal and count its dice, in milliseconds. @param {Server.BoardReveal} reveal */
function stayOf({ heading, outcome, cups }) {
  const reading = TIME_PER_CHARACTER * plain([...heading, ...outcome]).length;
  return LIFT_TIME + reading + TIME_PER_DIE * cups.flatMap((cup) => cup.dice).length;
}

/** Whether a reveal stays until Continue: for someone who still gets tips, and has time. @param {string} code */
function waitsForReader(code) {
  const deadline = boardOf(code)?.deadline ?? Infinity;
  return Boolean(byId("alerts").querySelector(".lesson")) && deadline * 1000 - serverTime() > UNHURRIED;
}

/**
 * Draws what may change while a round is on show: how many follow, and its reactions.
 * @param {Playback} playback
 */
function drawCounts({ code, reveals, index }) {
  const latest = boardOf(code)?.reveal;
  const reveal = latest?.number === reveals[index].number ? latest : reveals[index];
  byId("playback-heading").textContent =
    reveals.length > 1 ? words("missed", { n: `${index + 1}/${reveals.length}` }) : "";
  byId("skip").hidden = index === reveals.length - 1;
  draw(byId("played-reactions"), [reveal.reactions, reveal.chosen_reactions], () => drawReactions(reveal));
}

/** A round counts as seen only once the playback moves on, so that a reload shows it again. */
function nextRound() {
  if (!showing) return;
  markSeen(showing.code, showing.reveals[showing.index].number);
  showing.index += 1;
  if (showing.index < showing.reveals.length) show(showing);
  else closePlayback();
}

export function skipPlayback() {
  if (showing) markSeen(showing.code, showing.reveals.at(-1)?.number ?? 0);
  closePlayback();
}

export function closePlayback() {
  if (!showing) return;
  const hadFocus = overlay.contains(document.activeElement);
  showing = null;
  clearTimeout(timer);
  showOverlay(false);
  if (hadFocus) byId("controls").focus({ preventScroll: true });
}

/** @param {boolean} isOn */
function showOverlay(isOn) {
  overlay.hidden = !isOn;
  byId("felt").inert = byId("controls").inert = isOn;
}

byId("next").onclick = nextRound;
byId("skip").onclick = skipPlayback;
// Whoever touches the round wants to look at it.
byId("played").onpointerdown = byId("played-reactions").onpointerdown = () => clearTimeout(timer);
