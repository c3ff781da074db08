// The time left for the turn on show.

import { byId, draw } from "../core/dom.js";
import { seatAt, serverTime, state } from "../core/state.js";
import { words } from "../core/text.js";

const URGENT_SECONDS = 10;
const FRESH_BOARD_WITHIN = 5000;

/** @type {Board | null} */
let board = null;
let isServiceUp = true;
/** Boards up to that number may have an old deadline, and are not believed until that time. */
let doubt = { until: 0, upTo: 0 };

/** @param {Board} shown */
export function showDeadline(shown) {
  board = shown;
  drawClock();
}

/**
 * Notes whether the service runs. The time of an outage is given back, so the clock is hidden during one, and
 * after it until a fresh board has had time to come.
 * @param {boolean} isUp
 */
export function noteService(isUp) {
  if (isUp && !isServiceUp)
    doubt = { until: performance.now() + FRESH_BOARD_WITHIN, upTo: state.latest ?? 0 };
  isServiceUp = isUp;
  drawClock();
}

/**
 * The words for a seat's quiet hours, or null. Their end is in the reader's chosen zone, or else the
 * browser's.
 * @param {Server.BoardSeat | undefined} seat
 */
export function asleepUntil(seat) {
  if (!seat?.asleep_until || seat.asleep_until * 1000 <= serverTime()) return null;
  const wakes = new Date(seat.asleep_until * 1000);
  /** @param {string} [timeZone] */
  const format = (timeZone) => wakes.toLocaleTimeString("en-GB", { timeStyle: "short", timeZone });
  try {
    return words("asleep_until", { time: format(state.profile.zone?.replace(/^UTC(?=[+-])/, "")) });
  } catch {
    // The browser does not know that zone.
    return words("asleep_until", { time: format() });
  }
}

function drawClock() {
  if (!board) return;
  const clock = byId("clock");
  const isInDoubt = !isServiceUp || (board.number <= doubt.upTo && performance.now() < doubt.until);
  const asleep =
    board.status === "playing" && board.deadline === null && asleepUntil(seatAt(board, board.on_turn));
  clock.hidden = !asleep && (board.deadline === null || isInDoubt);
  if (asleep) {
    clock.classList.remove("urgent");
    return draw(clock, asleep, () => asleep);
  }
  if (board.deadline === null || isInDoubt) return;
  const left = Math.max(0, Math.ceil(board.deadline - serverTime() / 1000));
  const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  /** @param {number} number */
  const padded = (number) => `${number}`.padStart(2, "0");
  const time = hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
  draw(clock, time, () => words("time_left", { time }));
  clock.classList.toggle("urgent", left <= URGENT_SECONDS);
}

setInterval(drawClock, 250);
