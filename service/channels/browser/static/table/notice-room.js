// At a table, notices lie on the free felt under the seats. The claim and my dice move down to make room.

import { byId } from "../core/dom.js";

const CLAIMS_HEIGHT = 76; // The least that table.css gives it, with the felt's padding.
const READABLE_HEIGHT = 120; // A longer notice may scroll, if that keeps the seats in view.
const [felt, notices, seats, reveal] = [byId("felt"), byId("notices"), byId("seats"), byId("reveal")];
const ABOVE_NOTICES = [seats, byId("house-rules"), byId("cups"), byId("last-talk"), reveal];

/**
 * How far down the felt the notices begin: under as many parts as leave them room, or else over the seats.
 * @param {number} room
 */
function offsetWithin(room) {
  if (!byId("table").classList.contains("in-play")) return 0;
  /** @param {HTMLElement} part */
  const lowerEdge = (part) =>
    Math.ceil(part.getBoundingClientRect().bottom - felt.getBoundingClientRect().top);
  /** @param {HTMLElement} part */
  const needed = (part) =>
    part === seats ? Math.min(notices.scrollHeight, READABLE_HEIGHT) : notices.scrollHeight;
  // Only beside a lesson is the previous round a single line, whose height does not depend on the notices.
  const parts = ABOVE_NOTICES.filter((part) => part !== reveal || notices.querySelector(".lesson"));
  return Math.max(0, ...parts.filter((part) => lowerEdge(part) + needed(part) <= room).map(lowerEdge));
}

function divideFelt() {
  const { style } = document.body;
  const room = felt.offsetHeight - CLAIMS_HEIGHT;
  const offset = notices.offsetHeight ? offsetWithin(room) : 0;
  style.setProperty("--notices-offset", `${offset}px`);
  style.setProperty("--room-for-notices", `${room - offset}px`);
  style.setProperty("--room-for-claim", `${felt.offsetHeight - offset - notices.offsetHeight}px`);
}

export function keepClaimClear() {
  // A frame later, as this changes the sizes that are being observed.
  const observer = new ResizeObserver(() => requestAnimationFrame(divideFelt));
  for (const part of [felt, notices, ...notices.children, ...ABOVE_NOTICES]) observer.observe(part);
}
