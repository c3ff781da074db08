// What this browser was shown while a game's seed was still secret, to hold the proof against afterwards.

import { rememberedObject } from "./storage.js";

const stored = rememberedObject("witnessed");

/** Dice in a form that does not depend on their order. */
export const spelt = (dice) => [...dice].sort().join("");

/** The first seal of that table, and the dice since. Nothing, if the game was over when this browser came. */
export const witnessed = (code) => stored.get()[code];

/** `boards` are all that there are, by code. Other tables are forgotten. */
export function witness(boards) {
  const [before, now] = [stored.get(), {}];
  for (const [code, board] of boards) {
    const seen = before[code] ?? (board.commitment && board.status !== "finished" && { seal: board.commitment, dice: [] });
    if (!seen) continue;
    const shown = [board, ...(board.cups ?? []), ...(board.reveal?.cups ?? [])].map(({ dice }) => spelt(dice));
    now[code] = { seal: seen.seal, dice: [...new Set([...seen.dice, ...shown.filter(Boolean)])] };
  }
  stored.set(now);
}
