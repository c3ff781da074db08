// Saying something over the screen: in a short note that goes by itself, or a sheet that has to be closed.

import { byId, el, flatten, iconButton, keyedButton } from "./dom.js";
import { words } from "./text.js";

const SHORTEST_STAY = 6000;
const STAY_PER_CHARACTER = 70;
const [note, sheet] = [byId("note"), byId("sheet")];

let timer = 0;

/**
 * A box with a button that dismisses it.
 * @param {Content} content @param {() => void} dismiss
 */
export function notice(content, dismiss, kind = "") {
  const close = iconButton("dismiss", dismiss, "×", words("dismiss"));
  return el("div.notice", { class: kind }, el("div", {}, content), close);
}

/** A note of a `kind` does not go by itself. @param {Content} content */
export function showNote(content, kind = "") {
  clearNote();
  note.append(notice(content, clearNote, kind));
  const stay = Math.max(SHORTEST_STAY, STAY_PER_CHARACTER * note.textContent.length);
  if (!kind) timer = setTimeout(expireNote, stay);
}

export function clearNote() {
  clearTimeout(timer);
  note.replaceChildren();
}

/** Clears the note, unless it has a button, which must not vanish under a finger. */
export function expireNote() {
  if (!note.querySelector(".notice > div button")) clearNote();
}

/** Shows a note about the connection, which stays until news arrives. @param {string} text */
export const showTrouble = (text) => showNote(text, "trouble");

export function clearTrouble() {
  if (note.querySelector(".trouble")) clearNote();
}

/** @param {Content} content */
export function showSheet(content) {
  byId("sheet-body").replaceChildren(...flatten(content));
  if (!sheet.open) sheet.showModal();
  byId("sheet-body").scrollTop = 0;
}

/**
 * Asks for a confirmation before something that cannot be undone.
 * @param {string} question @param {string} label @param {() => void} act
 */
export function askFirst(question, label, act) {
  const onclick = () => {
    sheet.close();
    act();
  };
  showSheet([el("p", {}, question), keyedButton("confirm", onclick, label, { class: "danger" })]);
}

byId("sheet-close").onclick = () => sheet.close();
sheet.onclick = (event) => event.target === sheet && sheet.close();
