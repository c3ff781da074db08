// At a table, notices lie over the top of the felt. The claim and my dice move down to stay clear of them.

import { byId } from "./dom.js";

const CLAIMS_HEIGHT = 76; // The least that table.css gives it, with the felt's padding.
const [felt, notices] = [byId("felt"), byId("notices")];

function share() {
  const { style } = document.body;
  style.setProperty("--room-for-notices", `${felt.offsetHeight - CLAIMS_HEIGHT}px`);
  style.setProperty("--room-for-claim", `${felt.offsetHeight - notices.offsetHeight}px`);
}

export function keepClaimClear() {
  // A frame later, as this changes the sizes that are being observed.
  const observer = new ResizeObserver(() => requestAnimationFrame(share));
  observer.observe(felt);
  observer.observe(notices);
}
