// An open vote. It lies over the seats, apart from the moves, and the table's menu has it too.

import { buttonRows } from "./asking.js";
import { byId, draw, el, redraw, words } from "./dom.js";
import { notice } from "./notes.js";
import { commandOf } from "./state.js";

let dismissed = "";

export const isVote = (row) => row.some((button) => /^(askfirst )?vote /.test(commandOf(button)));

export const voteRows = (board) => (board?.buttons ?? []).filter(isVote);

export function drawVotes(board) {
  // Someone who has voted can withdraw that in the menu.
  const rows = voteRows(board).filter((row) => !row.some((button) => commandOf(button).startsWith("vote withdraw")));
  const name = rows.length ? [board.table, rows.flat().map(commandOf)].join() : "";
  if (board && !voteRows(board).length) dismissed = "";
  const dismiss = () => {
    dismissed = name;
    redraw();
  };
  const isShown = rows.length > 0 && name !== dismissed;
  draw(byId("votes"), isShown && rows, () => isShown && notice([el("small", {}, words("vote")), buttonRows(rows)], dismiss));
}
