// Playing by keyboard.

import { findButton } from "../core/buttons.js";
import { byId } from "../core/dom.js";
import { here } from "../core/navigation.js";
import { press } from "../core/sending.js";
import { preference } from "../core/storage.js";
import { isGuarded } from "../core/tap-guard.js";
import { KEYS } from "./controls.js";
import { look } from "./hand.js";
import { placePick, stepPick, stepRow } from "./picker.js";
import { isPlayingBack, nextRound, stopPlayback } from "./playback.js";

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
  let lastKey = "";
  addEventListener("pointerdown", () => {
    isTabbing = false;
    lastKey = "";
  });

  addEventListener("keydown", (event) => {
    const { screen, board } = here();
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key === "Tab") isTabbing = true;
    if (event.key === "Escape" && isTyping && screen === "table") byId("controls").focus();
    if (screen !== "table" || !board || isTyping || keysOff.isOn || byId("sheet").open) return;
    if (event.key === "Escape") stopPlayback();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // On a layout without Latin letters, a key counts by its place.
    const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, "");
    if (key === " " && isTabbing && event.target instanceof HTMLButtonElement) return;
    const command = Object.keys(KEYS).find((name) => KEYS[name] === key);
    if (!(key in MAY_REPEAT || key === "E" || command)) return;
    event.preventDefault();
    isTabbing = false;
    const button = command && findButton(board, command);
    const isRepeat = event.repeat || (key === lastKey && isGuarded());
    lastKey = key;
    // No move is made on a table that cannot be seen.
    if (isPlayingBack()) {
      if (!isRepeat) nextRound();
    } else if (key in MAY_REPEAT) MAY_REPEAT[key]();
    else if (key === "E" && !isRepeat) placePick();
    else if (button && !isRepeat) press(button);
  });

  const toggle = byId("use-keys");
  toggle.checked = !keysOff.isOn;
  toggle.onchange = () => {
    keysOff.isOn = !toggle.checked;
  };
  toggle.onclick = () => isTabbing || toggle.blur();
}
