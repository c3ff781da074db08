// Open votes. Those that want my answer lie over the seats, apart from the moves, and the menu has them all.

import { beginsWith } from "../core/buttons.js";
import { byId, draw, el, redraw } from "../core/dom.js";
import { notice } from "../core/notes.js";
import { buttonRows } from "../core/sending.js";
import { rich } from "../core/text.js";

/** The votes that I have put aside, until they end. @type {Set<string>} */
const dismissed = new Set();

/** @param {Board} board @param {Server.BoardVote} vote */
const nameOf = (board, vote) => `${board.table} ${vote.target}`;

/** The votes in which I have yet to vote. @param {Board} board */
export const votesForMe = ({ votes = [] }) =>
  votes.filter(
    ({ buttons }) => buttons.length && !buttons.some((each) => beginsWith(each, "vote", "withdraw")),
  );

/** @param {Server.BoardVote} vote */
export const drawVote = ({ question, buttons }) => [el("p", {}, rich(question)), buttonRows([buttons])];

/** @param {Board} board */
function noticesOf(board) {
  const open = (board.votes ?? []).map((vote) => nameOf(board, vote));
  for (const name of dismissed)
    if (name.startsWith(`${board.table} `) && !open.includes(name)) dismissed.delete(name);
  return votesForMe(board)
    .map((vote) => ({ vote, name: nameOf(board, vote) }))
    .filter(({ name }) => !dismissed.has(name));
}

/** @param {Board | undefined} board */
export function drawVotes(board) {
  const shown = board ? noticesOf(board) : [];
  draw(byId("votes"), shown, () =>
    shown.map(({ vote, name }) =>
      notice(drawVote(vote), () => {
        dismissed.add(name);
        redraw();
      }),
    ),
  );
}
