// An open vote. It lies over the seats, apart from the moves, and the table's menu has it too.

import { beginsWith, commandOf } from "../core/buttons.js";
import { byId, draw, el, redraw } from "../core/dom.js";
import { notice } from "../core/notes.js";
import { buttonRows } from "../core/sending.js";
import { words } from "../core/text.js";

let dismissed = "";

/** @param {Button[]} row */
export const isVote = (row) =>
  row.some((button) => beginsWith(button, "vote") || beginsWith(button, "askfirst", "vote"));

/** @param {Board | undefined} board */
export const voteRows = (board) => (board?.buttons ?? []).filter(isVote);

/** @param {Board | undefined} board */
export function drawVotes(board) {
  // Someone who has voted can withdraw that in the menu.
  const rows = voteRows(board).filter((row) => !row.some((button) => beginsWith(button, "vote", "withdraw")));
  const name = rows.length ? [board?.table, rows.flat().map(commandOf)].join() : "";
  if (board && !voteRows(board).length) dismissed = "";
  const dismiss = () => {
    dismissed = name;
    redraw();
  };
  const isShown = rows.length > 0 && name !== dismissed;
  draw(
    byId("votes"),
    isShown && rows,
    () => isShown && notice([el("small", {}, words("vote")), buttonRows(rows)], dismiss),
  );
}
