// Sending what the player does, and showing the answer beside where they did it.

import { byId, el, plain, rich, words } from "./dom.js";
import { guard } from "./guard.js";
import { proofCheck } from "./proof.js";
import { post } from "./server.js";
import { commandOf } from "./state.js";

const SLOW = 6000;
const LONGEST_NOTE = 200;
const note = byId("note");
const sheet = byId("sheet");

let awaited = null;
let lastSent = { input: "", at: -Infinity };

/** Whether news may be the answer to something that was done in this tab. */
export const hasJustActed = () => awaited !== null || performance.now() - lastSent.at < SLOW;

/** Resolves to whether the input was stored. Its answer will appear at the end of `place`. */
export async function send(input, place) {
  // The second half of a double click would only be told that it came too late.
  if (awaited !== null && JSON.stringify(input) === lastSent.input) return true;
  lastSent = { input: JSON.stringify(input), at: performance.now() };
  place.append(note);
  clearNote();
  settle();
  const mine = (awaited = setTimeout(() => {
    lastSent.input = "";
    showNote(words("slow"));
  }, SLOW));
  document.body.classList.add("awaiting");
  const failure = await post(input);
  if (failure !== null) {
    if (awaited === mine) settle();
    showNote(failure);
  }
  return failure === null;
}

export function press(button) {
  // In a lobby nothing is costly, and two taps on Add computer mean two.
  if (sheet.open || byId("table").dataset.status !== "lobby") guard();
  sheet.close();
  // A button that names no table, such as Send to the table, means the one on show.
  const table = byId("table").hidden ? undefined : byId("table").dataset.code;
  const place = note.querySelector(`[data-key="${CSS.escape(commandOf(button))}"]`) && note.parentElement;
  send({ button: button[1], table }, place ?? byId(table ? "controls" : "home-command"));
}

export function settle() {
  clearTimeout(awaited);
  awaited = null;
  document.body.classList.remove("awaiting");
  if (note.textContent === words("slow")) clearNote();
}

export function buttonFor(button, key = null) {
  const [label, , style] = button;
  const kind = label.startsWith("✓") ? "chosen" : style;
  const attributes = { type: "button", class: kind, "data-key": commandOf(button), "aria-keyshortcuts": key };
  const hint = key && el("kbd", { "aria-hidden": "true" }, key);
  return el("button", { ...attributes, onclick: () => press(button) }, label, hint);
}

export function showAnswer({ text, buttons }) {
  // Only the replay of a finished game offers to check the dice.
  const verify = buttons.flat().find((button) => commandOf(button) === "verify");
  if (!verify && buttons.flat().length <= 1 && plain(text).length <= LONGEST_NOTE) {
    return showNote([rich(text), buttons.flat().map((button) => buttonFor(button))]);
  }
  const rows = buttons.map((row) => el("div.row", {}, row.map((button) => buttonFor(button))));
  byId("sheet-body").replaceChildren(el("p", {}, rich(text)), ...rows);
  if (verify) byId("sheet-body").prepend(proofCheck(verify[1].split(":")[0], text));
  guard();
  if (!sheet.open) sheet.showModal();
  byId("sheet-body").scrollTop = 0;
}

export function showNote(content, place = null) {
  place?.append(note);
  // What was asked at a table may be answered once the table has gone.
  if (note.closest("#table[hidden]")) byId("entry").append(note);
  note.replaceChildren(el("span", {}, content));
  note.scrollIntoView({ block: "nearest" });
}

export function clearNote() {
  note.replaceChildren();
}

/** A note may be about the turn that has just ended, but a button in it must not vanish under a finger. */
export function expireNote() {
  if (!note.querySelector("button")) clearNote();
}

byId("sheet-close").onclick = () => sheet.close();
sheet.onclick = (event) => event.target === sheet && sheet.close();
