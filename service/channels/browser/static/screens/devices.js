// The devices on which I am one player, and linking another.

import { openLinkQuestion } from "../core/answers.js";
import { choice } from "../core/choices.js";
import { byId, draw, el, keyedButton, whenSubmitted } from "../core/dom.js";
import { load } from "../core/loading.js";
import { codeIn, go, HOME, here, replacePlace } from "../core/navigation.js";
import { askFirst } from "../core/notes.js";
import { buttonRows, send } from "../core/sending.js";
import { lastAnswer } from "../core/state.js";
import { rich, words } from "../core/text.js";

const DAY = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "long" });

export function drawDevices() {
  const question = openLinkQuestion();
  draw(
    byId("link-question"),
    question,
    () => question && el("section.card", {}, el("p", {}, rich(question.text)), buttonRows(question.buttons)),
  );
  load(byId("device-list"), "/browser/devices", {}, lastAnswer(), (devices) => {
    const isAuto = !devices.some((device) => device.gets_notices);
    return (
      devices.length > 1 && [devices.map(drawDevice), notifyChoice("auto", words("notify_auto"), isAuto)]
    );
  });
}

/** @param {number | "auto"} which @param {string} label @param {boolean} isChosen */
function notifyChoice(which, label, isChosen) {
  const onclick = () => send({ text: `/notify ${which}` });
  return el("div.choices", {}, choice({ label, isChosen, key: `notify ${which}`, onclick }));
}

/** @param {Server.DeviceRow} device */
function drawDevice({ number, label, kind, used_at: usedAt, is_this: isThis, gets_notices: getsNotices }) {
  const name = `${number}. ${kind || label}`;
  const day = usedAt && new Date(usedAt * 1000).toLocaleDateString(document.documentElement.lang, DAY);
  const onclick = () =>
    askFirst(words("unlink_question", { name }), words("unlink"), () => send({ text: `/unlink ${number}` }));
  return el(
    "section.card.device",
    {},
    el("h2", {}, name),
    el("p.hint", {}, isThis ? words("this_device") : day && words("last_used", { time: day })),
    notifyChoice(number, words("notify_here"), getsNotices),
    keyedButton(`unlink ${number}`, onclick, words("unlink"), { class: "risky" }),
  );
}

byId("get-link").onclick = () => send({ text: "/link" });

whenSubmitted(byId("enter-link"), () => {
  send({ text: `/link ${codeIn(byId("link-code").value.replace(/^\s*\/?link\s+/i, ""))}` });
  byId("link-code").value = "";
});

// Opening a link only shows this button: a chat's preview of the link must not spend its code.
byId("use-link").onclick = () => {
  const code = codeIn(here().subject ?? "");
  replacePlace(HOME);
  go(HOME);
  send({ text: `/link ${code}` });
};
