// The seats: who, with how many lives, and whether they are there.

import { draw, el, keyedButton } from "../core/dom.js";
import { askFirst } from "../core/notes.js";
import { send } from "../core/sending.js";
import { boardOf } from "../core/state.js";
import { words } from "../core/text.js";
import { asleepUntil } from "./clock.js";
import { lettersOf, shortName } from "./names.js";

const HEARTS_DRAWN = 6;

/** @param {HTMLElement} region @param {Board} board */
export function drawSeats(region, board) {
  const { table, seats, status, me, host, winners, asked = [] } = board;
  const onTurn = status === "playing" ? [board.on_turn, ...(board.cups ?? []).map((cup) => cup.on_turn)] : [];
  const facts = [
    table,
    status,
    seats,
    seats.map(asleepUntil),
    onTurn,
    asked,
    me,
    host,
    winners,
    board.full_lives,
  ];
  draw(region, facts, () => [
    seats.map((seat, number) => drawSeat(board, seat, number, onTurn.includes(number))),
    asked.map((name) => emptySeat(name, words("asked"))),
    board.has_room && seats.length + asked.length < 2 && emptySeat(words("free_seat"), ""),
  ]);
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
    board.status === "lobby"
      ? board.me === board.host && number !== board.me && removeButton(board, seat)
      : drawLives(seat.lives, board),
    el("span.tags", {}, notes.filter(Boolean).join(" · ")),
    isOnTurn && el("span.visually-hidden", {}, words("on_turn")),
  );
}

/** @param {string} name @param {string} note */
function emptySeat(name, note) {
  return el(
    "li.seat.free",
    {},
    el("span.avatar", { "aria-hidden": "true" }, "?"),
    el("bdi.name", {}, el("span", {}, name)),
    el("span.tags", {}, note),
  );
}

/** @param {Board} board @param {Server.BoardSeat} seat */
function removeButton({ table }, { name, computer }) {
  const label = words("remove", { name });
  const remove = () => {
    // Seats move up when someone goes, which may have happened while the question was open.
    const number = boardOf(table)?.seats.findIndex((seat) => seat.name === name) ?? -1;
    if (number >= 0) send({ text: `/kick #${number + 1}`, table });
  };
  const onclick = computer ? remove : () => askFirst(words("remove_question", { name }), label, remove);
  return keyedButton(`remove ${name}`, onclick, "×", { class: "icon remove", "aria-label": label });
}

/**
 * A seat's lives as hearts, or as dice, and as a number. A crowded table shows one of them and the number.
 * @param {number} lives @param {Board} board
 */
function drawLives(lives, { full_lives: full, lives_are_dice: areDice }) {
  const hearts = Array.from({ length: Math.max(lives, full) }, (_, n) =>
    el("i.heart", { class: n >= lives && "lost" }),
  );
  const attributes = {
    role: "img",
    "aria-label": words(areDice ? "dice_left" : "lives", { n: lives }),
    class: hearts.length > HEARTS_DRAWN && "as-number",
    "data-of": areDice && "dice",
  };
  return el("span.lives", attributes, hearts, el("b", {}, `${lives}`));
}
