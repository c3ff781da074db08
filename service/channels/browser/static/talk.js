// The table's news and talk, and a word for the dice.

import { send } from "./asking.js";
import { byId, draw, el, rich, words } from "./dom.js";
import { fillLog, isOwnTalk, spokenPart } from "./logs.js";
import { state } from "./state.js";
import { rememberedObject } from "./storage.js";

const [talkBox, shakeBox] = [byId("say"), byId("word")];
const read = rememberedObject("read-talk");

let board = null;
let unconfirmed = "";

export function drawTalk(shown, isInView) {
  // Half a sentence for one table must not be sent to another.
  if (board?.table !== shown.table) talkBox.value = shakeBox.value = unconfirmed = "";
  board = shown;
  const lines = state.lines.filter((line) => line.table === board.table && line.kind === "talk");
  const said = lines.filter((line) => line.speaker && !isOwnTalk(line, board));
  if (isInView) {
    byId("mute").textContent = words(state.profile.is_muted ? "unmute" : "mute");
    fillLog(byId("talk"), lines, board);
    if (said.length) markRead(said.at(-1).number);
  }
  const unread = said.filter((line) => line.number > (read.get()[board.table] ?? 0));
  const latest = unread.at(-1);
  byId("unread").textContent = unread.length || "";
  draw(byId("last-talk"), latest ?? null, () => latest && el("a.bubble", { href: `#${board.table}/talk` }, rich(spokenPart(latest))));
}

function markRead(number) {
  const kept = Object.entries(read.get()).filter(([code]) => state.boards.has(code));
  read.set({ ...Object.fromEntries(kept), [board.table]: number });
}

/** Talk comes back as a line of its own, or else is refused by an answer. Then it returns to its box. */
export function followUpTalk(line) {
  const isRefusal = line.kind === "answer" && !line.table;
  if (isRefusal) talkBox.value ||= unconfirmed;
  if (isRefusal || (board && isOwnTalk(line, board))) unconfirmed = "";
}

byId("talk-form").onsubmit = async (event) => {
  event.preventDefault();
  const text = talkBox.value;
  if (!text.trim()) return;
  talkBox.value = "";
  unconfirmed = text;
  if (!(await send({ text, table: board.table, is_talk: true }))) talkBox.value ||= text;
};

byId("mute").onclick = () => send({ text: state.profile.is_muted ? "/unmute" : "/mute" });

byId("shake").onsubmit = async (event) => {
  event.preventDefault();
  const word = shakeBox.value.trim();
  if (word && (await send({ text: `/shake ${word}`, table: board.table }))) shakeBox.value = "";
};
