// What the server has told this player.

import { rememberedList } from "./storage.js";

const SEEN_RESULTS_SHOWN = 3;
const LINES_KEPT = 400;

const seenResults = rememberedList("seen-results");

export const state = {
  /** By their tables' codes. @type {Map<string, Board>} */
  boards: new Map(),
  /** @type {Line[]} */
  lines: [],
  /** @type {Server.Profile} */
  profile: { name: "", language: null, zone: null, is_muted: false },
  /** The highest number in the feed, or null until the server has answered. @type {number | null} */
  latest: null,
  /** How far the server's clock is ahead of this device's, in milliseconds. */
  skew: 0,
};

export const serverTime = () => Date.now() + state.skew;

/** The board of the table with that code, if there is one. @param {string | null | undefined} code */
export const boardOf = (code) => state.boards.get(code ?? "");

/** @param {Board} board @param {number | null} number */
export const seatAt = (board, number) => (number === null ? undefined : board.seats[number]);

/** Whether I have a seat at that table, or one in its rematch. @param {Board} board */
export const isMine = (board) => board.me !== null || board.is_booked;

/**
 * Takes an update into the state. Returns its new lines, and each new board with the one that it replaces.
 * @param {Server.Update} update
 */
export function absorb(update) {
  const boards = update.boards.map(({ number, board }) => ({ ...board, table: board.table ?? "", number }));
  /** @param {{number: number}} entry */
  const isNews = ({ number }) => state.latest !== null && number > state.latest;
  const news = {
    lines: update.lines.filter(isNews),
    boards: boards.filter(isNews).map((board) => ({ board, old: state.boards.get(board.table) })),
  };
  if (update.is_whole) {
    state.boards.clear();
    state.lines = [];
  }
  for (const board of boards) state.boards.set(board.table, board);
  for (const [table, subject] of update.taken_back)
    state.lines = state.lines.filter((line) => line.table !== table || line.subject !== subject);
  // A busy table must not push out another's talk and alerts.
  state.lines = [...state.lines, ...update.lines].filter(
    (line, n, all) => all.length - n <= LINES_KEPT || line.speaker || line.is_alert,
  );
  state.latest = Math.max(
    state.latest ?? 0,
    ...[...update.lines, ...update.boards].map(({ number }) => number),
  );
  state.profile = update.profile ?? state.profile;
  state.skew = update.now * 1000 - Date.now();
  return news;
}

/** @param {Board} board */
export const hasSeenResult = (board) => seenResults.has(board.table);

/** @param {Board} board */
export function markResultSeen(board) {
  seenResults.set([...state.boards.keys()].filter((code) => code === board.table || seenResults.has(code)));
}

/** My tables, the most pressing first. A finished one is listed at least until its result has been seen. */
export function myTables() {
  const mine = [...state.boards.values()].filter(isMine).sort((a, b) => b.number - a.number);
  const open = mine
    .filter((board) => board.status !== "finished")
    .sort((a, b) => Number(b.is_my_turn) - Number(a.is_my_turn));
  const finished = mine.filter((board) => board.status === "finished");
  return [...open, ...finished.filter((board, n) => n < SEEN_RESULTS_SHOWN || !hasSeenResult(board))];
}

/** A number that changes whenever a command that belongs to no table has been answered. */
export const lastAnswer = () => state.lines.findLast((line) => !line.table)?.number ?? 0;
