// What the server has told this player.

import { rememberedList } from "./storage.js";

const SEEN_RESULTS_SHOWN = 3;
const LINES_KEPT = 400;

const seenResults = rememberedList("seen-results");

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

export const hasSeenResult = (board) => seenResults.has(board.table);

export function markResultSeen(board) {
  seenResults.set([...state.boards.keys()].filter((code) => code === board.table || seenResults.has(code)));
}

/** The most pressing first. A result is listed at least until it has been seen. */
export function myTables() {
  const mine = [...state.boards.values()].filter(isMine).sort((a, b) => b.number - a.number);
  const open = mine.filter((board) => board.status !== "finished").sort((a, b) => b.is_my_turn - a.is_my_turn);
  const finished = mine.filter((board) => board.status === "finished");
  return [...open, ...finished.filter((board, n) => n < SEEN_RESULTS_SHOWN || !hasSeenResult(board))];
}

/** A button is `[label, data, style]`, and its data ends with its command. */
export const commandOf = ([, data]) => data.split(":").slice(3).join(":");

export const tableOf = ([, data]) => data.split(":")[0];

/** Changes whenever a command that belongs to no table has been answered. */
export const lastAnswer = () => state.lines.findLast((line) => !line.table)?.number ?? 0;

export function findButton(board, command) {
  return (board.buttons ?? []).flat().find((button) => commandOf(button) === command);
}
