// What a player says to the table: talk, reactions, and a word for the dice.

import { send } from "./asking.js";
import { byId, draw, el, words } from "./dom.js";
import { commandOf, state } from "./state.js";

const [talkBox, shakeBox] = [byId("say"), byId("word")];
const talkCard = byId("talk-form").parentElement;

/** It moves from reveal to reveal, so that a new count does not play the reveal's animation again. */
export const reactions = el("div.reactions", { role: "group", "aria-label": words("reactions") });

let board = null;
let unconfirmed = "";

export function drawTalk(shown) {
  // Half a sentence for one table must not be sent to another.
  if (board?.table !== shown.table) talkBox.value = shakeBox.value = unconfirmed = "";
  board = shown;
  byId("mute").textContent = words(state.profile.is_muted ? "unmute" : "mute");
  byId("shake").hidden = !(board.status === "lobby" && board.commitment);
  const buttons = board.reveal?.reactions ?? [];
  draw(reactions, buttons, () => buttons.map(drawReaction));
}

function drawReaction(button) {
  const [label, data] = button;
  const onclick = () => send({ button: data }, byId("controls"));
  return el("button", { type: "button", class: /\d/.test(label) && "counted", "data-key": commandOf(button), onclick }, label);
}

export const isOwnTalk = (line, { seats, me }) => Boolean(line.speaker) && line.speaker === seats[me]?.name;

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
  // A latecomer has no seat, by which to know their own line.
  unconfirmed = board.me === null ? "" : text;
  if (!(await send({ text, table: board.table, is_talk: true }, talkCard))) talkBox.value ||= text;
};

byId("mute").onclick = () => send({ text: state.profile.is_muted ? "/unmute" : "/mute" }, talkCard);

byId("shake").onsubmit = async (event) => {
  event.preventDefault();
  const word = shakeBox.value.trim();
  if (word && (await send({ text: `/shake ${word}`, table: board.table }, byId("controls")))) shakeBox.value = "";
};
