// Playing by keyboard.

import { byId } from "../core/dom.js";
import { pressShortcut } from "../core/guard.js";
import { here } from "../core/navigation.js";
import { preference } from "../core/storage.js";
import { look } from "./hand.js";
import { stepPick, stepRow } from "./picker.js";
import { skipPlayback } from "./playback.js";

const keysOff = preference("keys-off");
/** The keys that make no move, and so may be held down. @type {Record<string, () => void>} */
const MAY_REPEAT = {
  " ": look,
  W: () => stepRow(1),
  S: () => stepRow(-1),
  A: () => stepPick(-1),
  D: () => stepPick(1),
};

export function listenForKeys() {
  // Space presses a button that was tabbed to, but not one that merely kept the focus after a click.
  let isTabbing = false;
  addEventListener("pointerdown", () => {
    isTabbing = false;
  });

  addEventListener("keydown", (event) => {
    const { screen, board } = here();
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key === "Tab") isTabbing = true;
    if (event.key === "Escape" && isTyping && screen === "table") byId("controls").focus();
    if (screen !== "table" || !board || isTyping || keysOff.isOn || byId("sheet").open) return;
    if (event.key === "Escape") skipPlayback();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // On a layout without Latin letters, a key counts by its place.
    const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, "");
    if (key === " " && isTabbing && event.target instanceof HTMLButtonElement) return;
    if (key in MAY_REPEAT) {
      event.preventDefault();
      isTabbing = false;
      if (byId("playback").hidden) return MAY_REPEAT[key]();
    }
    pressShortcut(key === " " ? "Space" : key, event);
  });

  const toggle = byId("use-keys");
  toggle.checked = !keysOff.isOn;
  toggle.onchange = () => {
    keysOff.isOn = !toggle.checked;
  };
  toggle.onclick = () => isTabbing || toggle.blur();
}
