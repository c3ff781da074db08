// The devices on which I am one player, and linking another.

import { send } from "./asking.js";
import { choice } from "./choices.js";
import { byId, el, words } from "./dom.js";
import { load } from "./loading.js";
import { HOME, codeIn, go, here, replacePlace } from "./navigation.js";
import { askFirst } from "./notes.js";
import { lastAnswer } from "./state.js";

export function drawDevices() {
  load(byId("device-list"), "/browser/devices", lastAnswer(), (devices) => {
    const isAuto = !devices.some((device) => device.gets_notices);
    return devices.length > 1 && [devices.map(drawDevice), notifyChoice("auto", words("notify_auto"), isAuto)];
  });
}

function notifyChoice(which, label, isChosen) {
  const onclick = () => send({ text: `/notify ${which}` });
  return el("div.choices", {}, choice({ label, isChosen, key: `notify ${which}`, onclick }));
}

function drawDevice({ number, label, is_this: isThis, gets_notices: getsNotices }) {
  const name = words("device", { n: number, device: label });
  const onclick = () => askFirst(words("unlink_question", { name }), words("unlink"), () => send({ text: `/unlink ${number}` }));
  return el(
    "section.card.device",
    {},
    el("h2", {}, name),
    isThis && el("p.hint", {}, words("this_device")),
    notifyChoice(number, words("notify_here"), getsNotices),
    el("button.risky", { type: "button", "data-key": `unlink ${number}`, onclick }, words("unlink")),
  );
}

byId("get-link").onclick = () => send({ text: "/link" });

byId("enter-link").onsubmit = (event) => {
  event.preventDefault();
  send({ text: `/link ${codeIn(byId("link-code").value.replace(/^\s*\/?link\s+/i, ""))}` });
  byId("link-code").value = "";
};

// Opening a link only shows this button: a chat's preview of the link must not spend its code.
byId("use-link").onclick = () => {
  const code = codeIn(here().subject ?? "");
  replacePlace(HOME);
  go(HOME);
  send({ text: `/link ${code}` });
};
