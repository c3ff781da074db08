// The devices on which I am one player, and linking another.

import { send } from "./asking.js";
import { byId, el, words } from "./dom.js";
import { load } from "./loading.js";
import { HOME, codeIn, go, here, replacePlace } from "./navigation.js";
import { askFirst } from "./notes.js";
import { lastAnswer } from "./state.js";

export function drawDevices() {
  load(byId("device-list"), "/browser/devices", lastAnswer(), (devices) => {
    const isAlone = devices.length < 2;
    return [
      devices.map((device) => drawDevice(device, isAlone)),
      !isAlone && el("button.plain", { type: "button", "data-key": "auto", onclick: () => send({ text: "/notify auto" }) }, words("notify_auto")),
    ];
  });
}

function drawDevice({ number, label, is_this: isThis, gets_notices: getsNotices }, isAlone) {
  const notes = [isThis && words("this_device"), getsNotices && !isAlone && words("gets_notices")].filter(Boolean);
  const notify = () => send({ text: `/notify ${number}` });
  const unlink = () => askFirst(words("unlink_question", { name: label }), words("unlink"), () => send({ text: `/unlink ${number}` }));
  const buttons = [
    el("button", { type: "button", "data-key": `notify ${number}`, onclick: notify }, words("notify_here")),
    el("button.risky", { type: "button", "data-key": `unlink ${number}`, onclick: unlink }, words("unlink")),
  ];
  return el("section.card.device", {}, el("h2", {}, label), notes.length > 0 && el("p.hint", {}, notes.join(" · ")), !isAlone && el("div.row", {}, buttons));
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
