// The time left for the turn on show.

import { byId, draw, words } from "./dom.js";
import { serverTime, state } from "./state.js";

const URGENT = 10;
const FRESH_BOARD_WITHIN = 5000;

let board = null;
let isServiceUp = true;
let doubt = { until: 0, upTo: 0 };

export function showDeadline(shown) {
  board = shown;
  drawClock();
}

/** An outage is given back, so no deadline holds during one, nor after it until a board newer than `latest` is due. */
export function noteService(isUp, latest) {
  if (isUp && !isServiceUp) doubt = { until: performance.now() + FRESH_BOARD_WITHIN, upTo: latest };
  isServiceUp = isUp;
  drawClock();
}

/** In the zone that the reader chose, or else the browser's. */
export function asleepUntil(seat) {
  if (!seat?.asleep_until || seat.asleep_until * 1000 <= serverTime()) return null;
  const format = (timeZone) => new Date(seat.asleep_until * 1000).toLocaleTimeString("en-GB", { timeStyle: "short", timeZone });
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
  const asleep = board.status === "playing" && board.deadline === null && asleepUntil(board.seats[board.on_turn]);
  clock.hidden = !asleep && (board.deadline === null || isInDoubt);
  if (clock.hidden) return;
  if (asleep) {
    clock.classList.remove("urgent");
    return draw(clock, asleep, () => asleep);
  }
  const left = Math.max(0, Math.ceil(board.deadline - serverTime() / 1000));
  const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  const padded = (number) => `${number}`.padStart(2, "0");
  const time = hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
  draw(clock, time, () => words("time_left", { time }));
  clock.classList.toggle("urgent", left <= URGENT);
}

setInterval(drawClock, 250);
