// My own settings.

import { send } from "./asking.js";
import { choice, drawGroups } from "./choices.js";
import { byId, draw, el, words } from "./dom.js";
import { covered, toggleCover } from "./hand.js";
import { load } from "./loading.js";
import { askFirst } from "./notes.js";
import { drawPushSetting } from "./notifications.js";
import { lastAnswer, state } from "./state.js";

const known = new Map();

export function drawSettings() {
  follow(byId("new-name"), state.profile.name);
  follow(byId("zone"), state.profile.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  load(byId("setting-choices"), "/browser/settings", lastAnswer(), drawGroups);
  const cover = { label: words("keep_covered"), explanation: words("cover_explained"), isChosen: covered.isOn, key: "cover", onclick: toggleCover };
  draw(byId("cover-choice"), covered.isOn, () => el("div.choices", {}, choice(cover)));
  drawPushSetting();
}

/** A box takes the server's value when that changes, and otherwise keeps what is being typed. */
function follow(box, value) {
  if (known.get(box) !== value) box.value = value;
  known.set(box, value);
}

for (const [form, box, command] of [["rename", "new-name", "/name"], ["rezone", "zone", "/timezone"]]) {
  byId(form).onsubmit = (event) => {
    event.preventDefault();
    send({ text: `${command} ${byId(box).value}` });
  };
}

byId("forget").onclick = () => askFirst(words("forget_question"), byId("forget").textContent, () => send({ text: "/forget all" }));
