// Several cups at one table. A colour never appears without its word, and with one cup not at all.

import { byId, draw, el } from "../core/dom.js";
import { die, words } from "../core/text.js";
import { shortName } from "./names.js";

/** @param {Board} board */
export const shownCup = (board) =>
  board.status === "finished" ? undefined : board.cups?.find((cup) => cup.is_shown);

/** The words for how many more cups wait for me, if any do. @param {Board} board */
export function cupsWaiting({ is_my_turn: isMyTurn, cups_waiting: n = 0 }) {
  return isMyTurn && n > 0 && words(n === 1 ? "one_more_cup" : "more_cups", { n });
}

/** @param {Board} board */
export function drawCups(board) {
  const shown = shownCup(board);
  if (shown) byId("table").dataset.colour = shown.colour;
  else delete byId("table").dataset.colour;
  const names = board.seats.map((seat) => seat.name);
  draw(
    byId("cups"),
    [shown && board.cups, names, board.me],
    () => shown && board.cups?.map((cup) => drawSummary(board, cup)),
  );
}

/** @param {Board} board @param {Server.BoardCupState} cup */
function drawSummary(board, cup) {
  const isMine = cup.on_turn === board.me;
  const holder = isMine ? words("you") : shortName(board, cup.on_turn);
  const noClaim = el("span", { role: "img", "aria-label": words("no_claim") }, "–");
  return el(
    "li",
    { "data-colour": cup.colour, class: isMine && "mine", "aria-current": cup.is_shown && "true" },
    el("span.colour", {}, cup.name),
    el("span.holder", {}, el("span.visually-hidden", {}, `${words("on_turn")}: `), holder),
    el("b", {}, cup.claim ? shortClaim(cup.claim) : noClaim),
  );
}

/** @param {Server.BoardClaim} claim */
function shortClaim({ label, times, dice }) {
  return el(
    "span",
    { role: "img", "aria-label": label, title: label },
    times ? [`${times}×`, die(dice[0], "inline")] : dice.join(""),
  );
}
