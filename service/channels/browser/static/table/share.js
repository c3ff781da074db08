// Inviting others: the code, the link, the share button and the QR code.

import { byId, draw, el, keyedButton } from "../core/dom.js";
import { isMiniApp, tellTelegram } from "../core/mini-app.js";
import { go } from "../core/navigation.js";
import { showNote } from "../core/notes.js";
import { qrCode } from "../core/qr-code.js";
import { get } from "../core/server.js";
import { rich, words } from "../core/text.js";

/** @type {Promise<Server.OwnAddress> | null} */
let address = null;

/** Resolves to where others find this page. It is asked for once, or again after a failure. */
function ownAddress() {
  address ??= get("/browser/address").catch(() => {
    address = null;
    return { url: location.origin, warning: null };
  });
  return address;
}

/** @param {Board} board */
export function drawShare(board) {
  const { table, title, ways_to_join: otherWays = [] } = board;
  draw(byId("share"), [table, title, otherWays], () => [
    el("section.felt", {}, sharePanel(board, { inFull: true })),
    otherWays.length > 0 && el("p.card", {}, rich(otherWays)),
  ]);
}

/**
 * The code and the ways to pass it on. A lobby has no room for the QR code or for advice on hosting, and
 * links to the screen that shows them.
 * @param {Board} board @param {{inFull: boolean}} options
 */
export function sharePanel(board, { inFull }) {
  const { table: code } = board;
  const path = `/?join=${code}`;
  const link = el("input", { readonly: true, "aria-label": words("link") });
  link.onfocus = () => link.select();
  const warning = inFull ? el("p.warning") : el("a.warning", { href: `#${code}/share` });
  ownAddress().then((own) => {
    link.value = own.url + path;
    // Only the table's opener, in the first seat, is warned: the link has worked for everyone else.
    if (own.warning && board.me === 0) warning.textContent = inFull ? own.warning : words("local_link");
  });
  const onclick = () => share(board, link, inFull);
  const label = words(isMiniApp || "share" in navigator ? "share_link" : "copy");
  const toQrCode = !inFull && el("a.button", { href: `#${code}/share`, "data-key": "qr" }, words("qr_code"));
  return el(
    "div.share-panel",
    {},
    inFull && el("p.hint", {}, words("share")),
    el("strong.code", {}, code),
    inFull && [qrCode(path), link],
    el("div.row", {}, keyedButton("share", onclick, label, { class: "primary" }), toQrCode),
    warning,
  );
}

/** @param {Board} board @param {HTMLInputElement} link @param {boolean} isLinkShown */
async function share({ table: code, title }, link, isLinkShown) {
  const invitation = { text: words("share_text", { name: title, code }), url: link.value };
  if (isMiniApp) {
    const query = `url=${encodeURIComponent(invitation.url)}&text=${encodeURIComponent(invitation.text)}`;
    return tellTelegram("web_app_open_tg_link", { path_full: `/share/url?${query}` });
  }
  try {
    if (navigator.share) return await navigator.share(invitation);
    await navigator.clipboard.writeText(link.value);
    showNote(words("copied"));
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    // Plain HTTP has neither sharing nor a clipboard. Selected, the link is at least easy to copy.
    if (!isLinkShown) go(`${code}/share`);
    await ownAddress();
    byId("share").querySelector("input")?.focus();
  }
}
