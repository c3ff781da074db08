// What this browser was shown while a game's seed was still secret, to hold the proof against afterwards.

import { rememberedByTable } from "../core/storage.js";

/** @type {ByTable<{seal: string, latest?: string, dice: string[]}>} */
const stored = rememberedByTable("witnessed");

/** Dice in a form that does not depend on their order. @param {number[]} dice */
export const spelt = (dice) => [...dice].sort().join("");

/**
 * The first seal of that table, and the dice under its latest: a restore brings a new seal, and takes back
 * the rolls since the backup. Nothing, if the game was over when this browser came.
 * @param {string} code
 */
export const witnessed = (code) => stored.get()[code];

/**
 * Notes what the boards show, and forgets every table that is not among them.
 * @param {Map<string, Board>} boards
 */
export function witness(boards) {
  const before = stored.get();
  /** @type {typeof before} */
  const now = {};
  for (const [code, board] of boards) {
    /** @type {ReturnType<typeof witnessed> | false | "" | null | undefined} */
    const seen =
      before[code] ??
      (board.commitment && board.status !== "finished" && { seal: board.commitment, dice: [] });
    if (!seen) continue;
    const shown = [board, ...(board.cups ?? []), ...(board.reveal?.cups ?? [])].map(({ dice }) =>
      spelt(dice),
    );
    const last = seen.latest ?? seen.seal;
    const latest = board.commitment ?? last;
    const kept = latest === last ? seen.dice : [];
    now[code] = { seal: seen.seal, latest, dice: [...new Set([...kept, ...shown.filter(Boolean)])] };
  }
  stored.set(now);
}
