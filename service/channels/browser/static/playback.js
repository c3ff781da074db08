// Lifting the cup on each round that has ended since I last looked, in order, over the table.

import { byId, draw, plain, words } from "./dom.js";
import { guard } from "./guard.js";
import { drawReactions, drawReveal } from "./reveal.js";
import { get } from "./server.js";
import { state } from "./state.js";
import { rememberedObject } from "./storage.js";

const LIFT = 1500;
const A_CHARACTER = 30;
const overlay = byId("playback");
const seen = rememberedObject("seen-reveals");

let showing = null; // The table's code, its reveals, and which of them is on show.
let isFetching = false;
let timer;

export const isPlayingBack = () => showing !== null;

/** In a game that this browser has never seen, only the latest round counts as missed. */
export function noteBoards() {
  const known = seen.get();
  const firstSeen = ({ reveal, last_reveal: last = 0, status }) => (reveal && status !== "finished" ? last - 1 : last);
  // A restored backup can take a table back.
  const upTo = (board) => Math.min(known[board.table] ?? firstSeen(board), board.last_reveal ?? 0);
  seen.set(Object.fromEntries([...state.boards.values()].map((board) => [board.table, upTo(board)])));
}

export async function playMissedRounds(board) {
  const { table: code, last_reveal: last = 0 } = board;
  if (showing) drawCounts();
  const upTo = seen.get()[code] ?? last;
  if (isFetching || document.hidden || last <= upTo) return;
  isFetching = true;
  guard();
  const missed = await get(`/browser/tables/${code}/reveals/${upTo}`).catch(() => [board.reveal].filter(Boolean));
  isFetching = false;
  if (byId("table").hidden || byId("table").dataset.code !== code) return;
  seen.set({ ...seen.get(), [code]: Math.max(last, missed.at(-1)?.number ?? 0) });
  if (showing) showing.reveals.push(...missed);
  else if (missed.length) start({ code, reveals: missed, index: 0, advances: true });
  playMissedRounds(state.boards.get(code));
}

export function playAgain(board) {
  start({ code: board.table, reveals: [board.reveal], index: 0, advances: false });
}

function start(playback) {
  showing = playback;
  showOverlay(true);
  if (!document.activeElement.matches("input")) overlay.focus({ preventScroll: true });
  show();
}

function show() {
  const { code, reveals, index, advances } = showing;
  const reveal = reveals[index];
  byId("played").replaceChildren(drawReveal(state.boards.get(code), reveal));
  drawCounts();
  clearTimeout(timer);
  if (advances) timer = setTimeout(nextRound, LIFT + A_CHARACTER * plain([...reveal.heading, ...reveal.outcome]).length);
}

/** What may change while a round is on show. */
function drawCounts() {
  const { code, reveals, index } = showing;
  const latest = state.boards.get(code).reveal;
  const reveal = latest?.number === reveals[index].number ? latest : reveals[index];
  byId("playback-heading").textContent = reveals.length > 1 ? words("missed", { n: `${index + 1}/${reveals.length}` }) : "";
  byId("skip").hidden = index === reveals.length - 1;
  draw(byId("played-reactions"), reveal.reactions, () => drawReactions(reveal));
}

export function nextRound() {
  showing.index += 1;
  if (showing.index < showing.reveals.length) show();
  else stopPlayback();
}

export function stopPlayback() {
  if (!showing) return;
  const hadFocus = overlay.contains(document.activeElement);
  showing = null;
  clearTimeout(timer);
  showOverlay(false);
  // The moves lie where Continue was.
  guard();
  if (hadFocus) byId("controls").focus({ preventScroll: true });
}

function showOverlay(isOn) {
  overlay.hidden = !isOn;
  byId("felt").inert = byId("controls").inert = isOn;
}

byId("next").onclick = nextRound;
byId("skip").onclick = stopPlayback;
// Whoever touches the round wants to look at it.
byId("played").onpointerdown = byId("played-reactions").onpointerdown = () => clearTimeout(timer);
