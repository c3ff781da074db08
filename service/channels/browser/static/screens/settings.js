// My own settings.

import { choice, drawGroups } from "../core/choices.js";
import { byId, draw, el, whenSubmitted } from "../core/dom.js";
import { load } from "../core/loading.js";
import { askFirst } from "../core/notes.js";
import { send } from "../core/sending.js";
import { lastAnswer, state } from "../core/state.js";
import { covered } from "../core/storage.js";
import { words } from "../core/text.js";
import { toggleCover } from "../table/hand.js";
import { drawPushSetting } from "./notifications.js";

/** The server's last value for each box. @type {Map<HTMLInputElement, string>} */
const known = new Map();

export function drawSettings() {
  follow(byId("new-name"), state.profile.name);
  follow(byId("zone"), state.profile.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  load(byId("setting-choices"), "/browser/settings", {}, lastAnswer(), drawGroups);
  const cover = {
    label: words("keep_covered"),
    explanation: words("cover_explained"),
    isChosen: covered.isOn,
    key: "cover",
    onclick: toggleCover,
  };
  draw(byId("cover-choice"), covered.isOn, () => el("div.choices", {}, choice(cover)));
  drawPushSetting();
}

/**
 * Gives a box the server's value when that changes, and otherwise keeps what is being typed.
 * @param {HTMLInputElement} box @param {string} value
 */
function follow(box, value) {
  if (known.get(box) !== value) box.value = value;
  known.set(box, value);
}

whenSubmitted(byId("rename"), () => send({ text: `/name ${byId("new-name").value}` }));
whenSubmitted(byId("rezone"), () => send({ text: `/timezone ${byId("zone").value}` }));
byId("forget").onclick = () =>
  askFirst(words("forget_question"), byId("forget").textContent, () => send({ text: "/forget all" }));
