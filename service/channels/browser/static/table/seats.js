// The seats: who, with how many lives, and whether they are there.

import { draw, el } from "../core/dom.js";
import { words } from "../core/text.js";
import { asleepUntil } from "./clock.js";
import { lettersOf, shortName } from "./names.js";

const HEARTS_DRAWN = 6;

/** @param {HTMLElement} region @param {Board} board */
export function drawSeats(region, board) {
  const { seats, status } = board;
  const onTurn = status === "playing" ? [board.on_turn, ...(board.cups ?? []).map((cup) => cup.on_turn)] : [];
  draw(
    region,
    [seats, seats.map(asleepUntil), onTurn, board.me, board.winners, board.full_lives, status],
    () => [
      seats.map((seat, number) => drawSeat(board, seat, number, onTurn.includes(number))),
      status === "lobby" && seats.length < 2 && freeSeat(),
    ],
  );
}

/** @param {Board} board @param {Server.BoardSeat} seat @param {number} number @param {boolean} isOnTurn */
function drawSeat(board, seat, number, isOnTurn) {
  const hasWon = board.winners.includes(number);
  const tags = /** @type {const} */ ([
    number === board.me && "you",
    seat.computer && "computer",
    seat.left ? "left" : !seat.lives ? "out" : seat.away && "away",
    hasWon && "winner",
  ]).filter((tag) => tag !== false);
  const asleep = asleepUntil(seat);
  const notes = [
    ...tags.map((tag) => words(tag)),
    seat.place && !hasWon && words("place", { n: seat.place }).replace(" ", "\u00a0"),
    asleep,
  ];
  return el(
    "li.seat",
    {
      class: [...tags, asleep && "asleep", (isOnTurn || hasWon) && "lit"].filter(Boolean).join(" "),
      "data-hue": number % 6,
    },
    el(
      "span.avatar",
      { "aria-hidden": "true" },
      seat.computer ? "🤖" : lettersOf(seat.name.toUpperCase())[0],
    ),
    shortName(board, number),
    drawLives(seat.lives, board.full_lives),
    el("span.tags", {}, notes.filter(Boolean).join(" · ")),
    isOnTurn && el("span.visually-hidden", {}, words("on_turn")),
  );
}

function freeSeat() {
  return el(
    "li.seat.free",
    {},
    el("span.avatar", { "aria-hidden": "true" }, "?"),
    el("span.name", {}, words("free_seat")),
  );
}

/**
 * A seat's lives as hearts and as a number. A crowded table shows one heart and the number.
 * @param {number} lives @param {number} full
 */
function drawLives(lives, full) {
  const hearts = Array.from({ length: Math.max(lives, full) }, (_, n) =>
    el("i.heart", { class: n >= lives && "lost" }),
  );
  const attributes = {
    role: "img",
    "aria-label": words("lives", { n: lives }),
    class: hearts.length > HEARTS_DRAWN && "as-number",
  };
  return el("span.lives", attributes, hearts, el("b", {}, `${lives}`));
}
