// Passing on the picture of a finished game.

import { el, keyedButton } from "../core/dom.js";
import { isMiniApp } from "../core/mini-app.js";
import { showNote } from "../core/notes.js";
import { request } from "../core/server.js";
import { words } from "../core/text.js";

const TYPE = "image/jpeg";
const SAVED_WITHIN = 60_000;

/** The button that shares the picture, or saves it where files cannot be shared. @param {Board} board */
export function shareResultButton({ table: code }) {
  const name = `dicecup-${code}.jpg`;
  const canShare = Boolean(navigator.canShare?.({ files: [new File([], name, { type: TYPE })] }));
  // Telegram's apps save no file for a page, and their chat has the picture already.
  if (isMiniApp && !canShare) return null;
  const load = async () =>
    new File([await (await request(`/browser/tables/${code}/picture`)).blob()], name, { type: TYPE });
  // Safari shares only straight after a tap, so the file must be here by then.
  const early = canShare ? load().catch(() => null) : null;
  const onclick = async () => {
    try {
      const file = (await early) ?? (await load());
      await (canShare ? navigator.share({ files: [file] }) : save(file));
    } catch (error) {
      if (error instanceof Error && error.name !== "AbortError") showNote(error.message);
    }
  };
  return keyedButton("share-result", onclick, words("share_link"));
}

/** @param {File} file */
function save(file) {
  const href = URL.createObjectURL(file);
  el("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVED_WITHIN);
  showNote(words("picture_saved"));
}
