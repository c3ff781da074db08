// What the server has told this player.

const FINISHED_SHOWN = 2;
const FINISHED_KEPT = 24 * 3600 * 1000;
const LINES_KEPT = 400;

export const state = {
  boards: new Map(),
  lines: [],
  profile: { name: "", language: null },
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

/** The tables worth a tab, the most pressing first. */
export function myTables() {
  const mine = [...state.boards.values()].filter(isMine).sort((a, b) => b.number - a.number);
  const open = mine.filter((board) => board.status !== "finished").sort((a, b) => b.is_my_turn - a.is_my_turn);
  const finished = mine.filter((board) => board.status === "finished" && serverTime() - board.number < FINISHED_KEPT);
  return [...open, ...finished.slice(0, FINISHED_SHOWN)];
}

/** A button is `[label, data, style]`, and its data ends with its command. */
export const commandOf = ([, data]) => data.split(":").slice(3).join(":");

export function findButton(board, command) {
  return (board.buttons ?? []).flat().find((button) => commandOf(button) === command);
}
