// What the server has told this player.

import { remembered } from "./storage.js";

const SEEN_RESULTS_SHOWN = 2;
const LINES_KEPT = 400;

const seenResults = remembered("seen-results");

export const state = {
  boards: new Map(),
  lines: [],
  profile: { name: "", language: null, zone: null },
  latest: null, // The highest number seen; null until the server has answered.
  skew: 0,
};

export const serverTime = () => Date.now() + state.skew;

export const isMine = (board) => board.me !== null || board.is_booked;

/** Returns what is news: the lines, and each board with the one that it replaces. */
export function absorb(update) {
  const before = new Map(state.boards);
  const isNews = ({ number }) => state.latest !== null && number > state.latest;
  const news = {
    lines: update.lines.filter(isNews),
    boards: update.boards.filter(isNews).map(({ board }) => ({ board, old: before.get(board.table) })),
  };
  if (update.is_whole) {
    state.boards.clear();
    state.lines = [];
  }
  for (const { number, board } of update.boards) state.boards.set(board.table, { ...board, number });
  state.lines = [...state.lines, ...update.lines].slice(-LINES_KEPT);
  state.latest = Math.max(state.latest ?? 0, ...[...update.lines, ...update.boards].map(({ number }) => number));
  state.profile = update.profile ?? state.profile;
  state.skew = update.now * 1000 - Date.now();
  return news;
}

export const hasSeenResult = (board) => seenResults.get().split(" ").includes(board.table);

export function markResultSeen(board) {
  const others = seenResults.get().split(" ").filter((code) => code !== board.table && state.boards.has(code));
  seenResults.set([...others, board.table].join(" "));
}

/** The tables worth a tab, the most pressing first. A result keeps its tab at least until it has been seen. */
export function myTables(current = null) {
  const mine = [...state.boards.values()].filter(isMine).sort((a, b) => b.number - a.number);
  const open = mine.filter((board) => board.status !== "finished").sort((a, b) => b.is_my_turn - a.is_my_turn);
  const finished = mine.filter((board) => board.status === "finished");
  return [...open, ...finished.filter((board, n) => n < SEEN_RESULTS_SHOWN || board === current || !hasSeenResult(board))];
}

/** A button is `[label, data, style]`, and its data ends with its command. */
export const commandOf = ([, data]) => data.split(":").slice(3).join(":");

export function findButton(board, command) {
  return (board.buttons ?? []).flat().find((button) => commandOf(button) === command);
}
