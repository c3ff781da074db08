// The daily bluff: its line on Home, and its screen. The server words each step.

import { byId, el, keyedButton, whenSubmitted } from "../core/dom.js";
import { load } from "../core/loading.js";
import { go } from "../core/navigation.js";
import { showNote } from "../core/notes.js";
import { buttonRows, send } from "../core/sending.js";
import { lastAnswer } from "../core/state.js";
import { rich, words } from "../core/text.js";

/** The squares of a result, each with its class. @type {Record<string, string | undefined>} */
const MARKS = { "🟩": "right", "🟥": "wrong", "⬜": "open" };

export function drawTodaysLine() {
  load(byId("today-line"), "/browser/today", {}, lastAnswer(), (bluff) =>
    el("span", { class: bluff.is_done && "done" }, withMarks(bluff.summary)),
  );
}

export function drawToday() {
  load(byId("today"), "/browser/today", {}, lastAnswer(), (bluff) => [
    el("section.felt", { "aria-live": "polite" }, el("p", {}, rich(bluff.text).map(withMarks))),
    bluff.longest_line > 0 && lineBox(bluff.longest_line),
    bluff.is_done &&
      keyedButton("share-line", () => share(bluff.summary), words("share_link"), { class: "primary" }),
    el("div.keys", { class: bluff.is_done && "done" }, buttonRows(bluff.buttons)),
  ]);
}

/** Opens the screen if this tab has asked for the daily bluff in any other way. @param {Line[]} lines */
export function followToday(lines) {
  if (lines.some((line) => line.kind === "panel" && line.subject === "today")) go("today");
}

/** Draws the squares with a tick or a cross, as colour alone is not enough. @param {Node | string} piece */
function withMarks(piece) {
  if (typeof piece !== "string") return piece;
  return piece.split(/(🟩|🟥|⬜|🔥\d+)/u).map((part) => {
    if (part.startsWith("🔥")) return el("span.streak", {}, part);
    return MARKS[part] ? el("i.square", { class: MARKS[part] }, part) : part;
  });
}

/** @param {number} longest */
function lineBox(longest) {
  const label = words("today_line");
  const box = el("input", { maxlength: longest, "aria-label": label, placeholder: label, dir: "auto" });
  const form = el("form.field", {}, box, el("button", { "data-key": "add-line" }, words("today_add")));
  whenSubmitted(form, () => {
    if (box.value.trim()) send({ text: `/today chat ${box.value}` });
  });
  return form;
}

/** @param {string} line */
async function share(line) {
  try {
    if (navigator.share) return await navigator.share({ text: line });
    await navigator.clipboard.writeText(line);
    showNote(words("today_copied"));
  } catch (error) {
    // Plain HTTP has neither sharing nor a clipboard, so the line is shown to be copied.
    if (!(error instanceof DOMException && error.name === "AbortError"))
      showNote(el("span.to-copy", {}, line));
  }
}

byId("to-today").onclick = () => send({ text: "/today" });
