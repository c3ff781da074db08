// Keeping my moves in view, and in their place while the other cups' news changes the felt above them.

import { byId } from "./dom.js";
import { guard } from "./guard.js";

const HARMLESS_SHIFT = 8;
const controls = byId("controls");

let offered = null;

export function keepMovesInView(board, redraw) {
  const before = { offered, box: controls.getBoundingClientRect() };
  redraw();
  offered = board?.is_my_turn ? `${board.table} ${board.turn} ${board.picks.length}` : null;
  if (!offered) return;
  if (offered !== before.offered) {
    // With the moves at the screen's lower edge, a phone shows as much of the felt as it can.
    if (!document.activeElement.matches("#text, #say")) controls.scrollIntoView({ block: "end" });
  } else if (before.box.bottom > 0 && before.box.top < innerHeight) {
    const shift = () => controls.getBoundingClientRect().bottom - before.box.bottom;
    scrollBy(0, shift());
    if (Math.abs(shift()) > HARMLESS_SHIFT) guard();
  }
}
