// My own dice. They lie open, unless the player has someone looking over their shoulder.

import { shownCup } from "./cups.js";
import { byId, dice, draw, el, speak, words } from "./dom.js";
import { preference } from "./storage.js";

const LOOK_LASTS = 2500;
export const covered = preference("covered");

let held = [];
let heldIn;
let lookEnds;

export function drawHand(board) {
  const isPlaying = !["lobby", "finished"].includes(board.status) && board.seats[board.me]?.lives > 0;
  held = board.dice;
  heldIn = shownCup(board);
  document.body.classList.toggle("covered", covered.isOn);
  draw(byId("hand"), [board.table, heldIn?.colour, board.round, held, isPlaying], () => {
    if (!isPlaying) return null;
    if (!held.length) return el("p", {}, words("no_dice"));
    const cover = el("button.plain", { type: "button", "data-key": "cover" }, coverLabel());
    cover.onclick = () => {
      covered.isOn = document.body.classList.toggle("covered");
      cover.textContent = coverLabel();
    };
    const cup = el("button.held", { type: "button", "data-key": "look", title: words("look"), onclick: look }, dice(held));
    return [el("span", {}, words("your_dice")), cup, cover];
  });
}

const coverLabel = () => words(covered.isOn ? "show" : "hide");

export function look() {
  const told = held.length ? `${words("your_dice")}: ${held.join(" ")}` : words("no_dice");
  speak(heldIn ? `${heldIn.name}. ${told}` : told);
  document.body.classList.add("looking");
  clearTimeout(lookEnds);
  lookEnds = setTimeout(() => document.body.classList.remove("looking"), LOOK_LASTS);
}
