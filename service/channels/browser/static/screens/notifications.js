// The bell, and the setting behind it: being told of my turn while the page is closed.

import { choice } from "../core/choices.js";
import { byId, draw, el, keyedButton, redraw } from "../core/dom.js";
import { isMiniApp } from "../core/mini-app.js";
import { showNote, showSheet } from "../core/notes.js";
import { canInstall, disablePush, enablePush, hasPushStopped, install, pushState } from "../core/push.js";
import { state } from "../core/state.js";
import { words } from "../core/text.js";

/** @import { PushState } from "../core/push.js" */

/** Null until it is known. @type {PushState | null} */
let push = null;

export const isPushOn = () => push === "on";

const canPush = () => push === "on" || push === "off";

/** @param {boolean} isWanted */
export function drawBell(isWanted) {
  byId("notify").hidden = !isWanted || push === null || isPushOn() || isMiniApp;
}

export function drawPushSetting() {
  draw(byId("push"), [push, canInstall(), chatLink()], () => [
    push && (canPush() ? el("div.choices", {}, pushSwitch()) : whyNot()),
    canInstall() && keyedButton("install", install, words("install")),
  ]);
}

function pushSwitch() {
  const [label, explanation] = [words("push"), words("push_explained")];
  const onclick = () => change(isPushOn() ? disablePush : enablePush);
  return choice({ label, explanation, isChosen: isPushOn(), key: "push", onclick });
}

const chatLink = () => [...state.boards.values()].find((board) => board.chat_link)?.chat_link;

/** Why this browser cannot be notified, and what the player can do about it. */
function whyNot() {
  if (isMiniApp) return el("p", {}, words("push_in_chat"));
  if (push === null || push === "on" || push === "off") return null;
  const link = chatLink();
  const offer = link && [
    el("p", {}, words("chat_instead")),
    el(
      "div.row",
      {},
      el("a.button", { href: link, rel: "noreferrer", target: "_blank" }, words("open_chat")),
      el("a.button", { href: "#devices", onclick: () => byId("sheet").close() }, words("screen_devices")),
    ),
  ];
  return [el("p", {}, words(`push_${push}`)), offer];
}

/** @param {() => Promise<PushState>} how */
async function change(how) {
  try {
    push = await how();
  } catch (error) {
    if (error instanceof Error) showNote(error.message);
  }
  redraw();
}

async function refresh() {
  push = await pushState();
  redraw();
  if (await hasPushStopped(push).catch(() => false)) showSheet(el("p", {}, words("push_stopped")));
}

byId("notify").onclick = async () => {
  if (canPush()) await change(enablePush);
  if (isPushOn()) showNote(words("push_is_on"));
  else if (!canPush()) showSheet(whyNot());
};

document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
