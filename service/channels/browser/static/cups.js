// Several cups at one table. A colour never appears without its word, and with one cup not at all.

import { byId, die, draw, el, words } from "./dom.js";
import { shortName } from "./names.js";

export const shownCup = (board) => (board.status === "finished" ? undefined : board.cups?.find((cup) => cup.is_shown));

export function cupsWaiting({ is_my_turn: isMyTurn, cups_waiting: n }) {
  return isMyTurn && n > 0 && words(n === 1 ? "one_more_cup" : "more_cups", { n });
}

export function drawCups(board) {
  const shown = shownCup(board);
  if (shown) byId("table").dataset.colour = shown.colour;
  else delete byId("table").dataset.colour;
  const names = board.seats.map((seat) => seat.name);
  draw(byId("cups"), [shown && board.cups, names, board.me], () => shown && board.cups.map((cup) => drawSummary(board, cup)));
}

function drawSummary(board, cup) {
  const isMine = cup.on_turn === board.me;
  return el(
    "li",
    { "data-colour": cup.colour, class: isMine && "mine", "aria-current": cup.is_shown && "true" },
    el("span.colour", {}, cup.name),
    el("span.holder", {}, el("span.visually-hidden", {}, `${words("on_turn")}: `), isMine ? words("you") : shortName(board, cup.on_turn)),
    el("b", {}, cup.claim ? shortClaim(cup.claim) : el("span", { role: "img", "aria-label": words("no_claim") }, "–")),
  );
}

function shortClaim({ label, times, dice }) {
  return el("span", { role: "img", "aria-label": label, title: label }, times ? [`${times}×`, die(dice[0], "inline")] : dice.join(""));
}
