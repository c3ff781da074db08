// Saying something over whatever screen is on show: a short note that goes by itself, or a sheet that has to be closed.

import { byId, el, words } from "./dom.js";
import { guard } from "./guard.js";

const SHORTEST_STAY = 6000;
const STAY_A_CHARACTER = 70;
const [note, sheet] = [byId("note"), byId("sheet")];

let leaves;

export function notice(content, dismiss, kind = "") {
  const close = el("button.icon", { type: "button", "data-key": "dismiss", "aria-label": words("dismiss") }, "×");
  close.onclick = () => {
    guard();
    dismiss();
  };
  return el("div.notice", { class: kind }, el("div", {}, content), close);
}

/** One with a button stays, as that must not vanish under a finger. */
export function showNote(content, kind = "") {
  clearNote();
  note.append(notice(content, clearNote, kind));
  if (kind !== "trouble") leaves = setTimeout(expireNote, Math.max(SHORTEST_STAY, STAY_A_CHARACTER * note.textContent.length));
}

export function clearNote() {
  clearTimeout(leaves);
  note.replaceChildren();
}

export function expireNote() {
  if (!note.querySelector(".notice > div button")) clearNote();
}

/** About the connection, so it is over when news arrives. */
export const showTrouble = (text) => showNote(text, "trouble");

export function clearTrouble() {
  if (note.querySelector(".trouble")) clearNote();
}

export function showSheet(content) {
  byId("sheet-body").replaceChildren(...[content].flat(Infinity).filter(Boolean));
  guard();
  if (!sheet.open) sheet.showModal();
  byId("sheet-body").scrollTop = 0;
}

/** Before something that cannot be undone. */
export function askFirst(question, label, act) {
  const onclick = () => {
    sheet.close();
    act();
  };
  showSheet([el("p", {}, question), el("button.danger", { type: "button", "data-key": "confirm", onclick }, label)]);
}

byId("sheet-close").onclick = () => sheet.close();
sheet.onclick = (event) => event.target === sheet && sheet.close();
