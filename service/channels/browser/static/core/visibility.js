// Whether the player can see the page. Telegram keeps a minimised Mini App running, with `document.hidden` false.

import { onTelegram } from "./mini-app.js";

let isMinimised = false;

export const isInView = () => !document.hidden && !isMinimised;

/** @param {() => void} listener */
export const whenViewChanges = (listener) => addEventListener("viewchange", listener);

const announce = () => dispatchEvent(new Event("viewchange"));

document.addEventListener("visibilitychange", announce);
onTelegram("visibility_changed", ({ is_visible: isVisible }) => {
  isMinimised = !isVisible;
  announce();
});
