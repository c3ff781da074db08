// The table's news and talk.

import { byId, draw, el, whenSubmitted } from "../core/dom.js";
import { bubbleContent, fillLog, isOwnTalk } from "../core/logs.js";
import { send } from "../core/sending.js";
import { state } from "../core/state.js";
import { rememberedByTable } from "../core/storage.js";
import { words } from "../core/text.js";

const talkBox = byId("say");
/** The number of the last talk that I have read. @type {ByTable<number>} */
const read = rememberedByTable("read-talk");

/** @type {Board | undefined} */
let board;
/** What I said last, until it has come back as a line. */
let unconfirmed = "";

/** @param {Board} shown @param {boolean} isInView */
export function drawTalk(shown, isInView) {
  // Half a sentence for one table must not be sent to another.
  if (board?.table !== shown.table) talkBox.value = unconfirmed = "";
  board = shown;
  const lines = state.lines.filter((line) => line.table === shown.table && line.kind === "talk");
  const said = lines.filter((line) => line.speaker && !isOwnTalk(line, shown));
  if (isInView) {
    byId("mute").textContent = words(state.profile.is_muted ? "unmute" : "mute");
    fillLog(byId("talk"), lines, shown);
    const last = said.at(-1);
    if (last) markRead(shown.table, last.number);
  }
  const unread = said.filter((line) => line.number > (read.get()[shown.table] ?? 0));
  const latest = unread.at(-1);
  byId("unread").textContent = `${unread.length || ""}`;
  draw(
    byId("last-talk"),
    latest ?? null,
    () =>
      latest &&
      el("a.bubble", { href: `#${shown.table}/talk` }, latest.bubble && bubbleContent(latest.bubble)),
  );
}

/** @param {string} table @param {number} number */
function markRead(table, number) {
  const kept = Object.entries(read.get()).filter(([code]) => state.boards.has(code));
  read.set({ ...Object.fromEntries(kept), [table]: number });
}

/**
 * Puts my talk back in its box if this line refuses it, and forgets it if the line is that talk.
 * @param {Line} line
 */
export function followUpTalk(line) {
  const isRefusal = line.kind === "answer" && !line.table;
  if (isRefusal) talkBox.value ||= unconfirmed;
  if (isRefusal || (board && isOwnTalk(line, board))) unconfirmed = "";
}

whenSubmitted(byId("talk-form"), async () => {
  const text = talkBox.value;
  if (!text.trim()) return;
  talkBox.value = "";
  unconfirmed = text;
  if (!(await send({ text, table: board?.table, is_talk: true }))) talkBox.value ||= text;
});

byId("mute").onclick = () => send({ text: state.profile.is_muted ? "/unmute" : "/mute" });
