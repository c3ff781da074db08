// My own dice. They lie open, unless the player has someone looking over their shoulder.

import { byId, draw, el, keyedButton, redraw, speak } from "../core/dom.js";
import { clearNote } from "../core/notes.js";
import { covered } from "../core/storage.js";
import { dice, words } from "../core/text.js";
import { shownCup } from "./cups.js";

const LOOK_LASTS = 2500;

/** @type {number[]} */
let held = [];
/** @type {Server.BoardCupState | undefined} */
let heldIn;
let lookEnds = 0;

/** @param {Board} board */
export function drawHand(board) {
  held = board.dice;
  heldIn = shownCup(board);
  document.body.classList.toggle("covered", covered.isOn);
  byId("hand").dataset.count = `${held.length}`;
  draw(byId("hand"), [board.table, heldIn?.colour, board.round, held], () => {
    if (!held.length) return null;
    return [
      el("span", {}, words("your_dice")),
      keyedButton("cover", toggleCover, null, { class: "plain", "data-repeats": true }),
      keyedButton("look", look, dice(held), {
        class: "own-dice",
        "data-repeats": true,
        title: words("look"),
      }),
    ];
  });
  const cover = byId("hand").querySelector("[data-key=cover]");
  if (cover) cover.textContent = words(covered.isOn ? "uncover" : "cover");
}

export function toggleCover() {
  covered.isOn = !covered.isOn;
  // The note may show my dice, as the answer to `/dice`.
  clearNote();
  redraw();
}

/** Shows covered dice for a moment, and has a screen reader say them. */
export function look() {
  const told = held.length ? `${words("your_dice")}: ${held.join(" ")}` : words("no_dice");
  speak(heldIn ? `${heldIn.name}. ${told}` : told);
  document.body.classList.add("looking");
  clearTimeout(lookEnds);
  lookEnds = setTimeout(() => document.body.classList.remove("looking"), LOOK_LASTS);
}
