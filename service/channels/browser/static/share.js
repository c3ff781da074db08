// Inviting others: the code, the link, the share button and the QR code.

import { byId, draw, el, words } from "./dom.js";
import { go } from "./navigation.js";
import { showNote } from "./notes.js";
import { get, request } from "./server.js";

const qrImages = new Map();

let address;

/** `url` is where others find this page. `warning` is set if they cannot. */
function ownAddress() {
  address ??= get("/browser/address").catch(() => {
    address = null;
    return { url: location.origin, warning: null };
  });
  return address;
}

/** Resolves to the URL of an image, or to null. The path goes in a header, as it may hold a link code. */
function qrImage(path) {
  if (!qrImages.has(path)) {
    const image = request("/browser/qr", { headers: { "X-Path": path } })
      .then(async (response) => URL.createObjectURL(await response.blob()))
      .catch(() => {
        qrImages.delete(path);
        return null;
      });
    qrImages.set(path, image);
  }
  return qrImages.get(path);
}

export function qrCode(path) {
  const image = el("img.qr", { alt: words("qr_code"), width: 200, height: 200 });
  qrImage(path).then((url) => (url ? (image.src = url) : image.remove()));
  return image;
}

export function drawShare({ board }) {
  draw(byId("share"), [board.table, board.title], () => el("section.felt", {}, sharePanel(board, { inFull: true })));
}

/** A lobby has no room for the QR code or for advice on hosting, and links to the screen that shows them. */
export function sharePanel(board, { inFull }) {
  const { table: code } = board;
  const path = `/?join=${code}`;
  const link = el("input", { readonly: true, "aria-label": words("link"), onfocus: () => link.select() });
  const warning = inFull ? el("p.warning") : el("a.warning", { href: `#${code}/share` });
  ownAddress().then((own) => {
    link.value = own.url + path;
    // Whoever opened the table has the first seat. The others have found their way here.
    if (own.warning && board.me === 0) warning.textContent = inFull ? own.warning : words("local_link");
  });
  const onclick = () => share(board, link, inFull);
  return el(
    "div.share-panel",
    {},
    el("p.hint", {}, words("share")),
    el("strong.code", {}, code),
    inFull && [qrCode(path), link],
    el(
      "div.row",
      {},
      el("button.primary", { type: "button", "data-key": "share", onclick }, words(navigator.share ? "share_link" : "copy")),
      !inFull && el("a.button", { href: `#${code}/share`, "data-key": "qr" }, words("qr_code")),
    ),
    warning,
  );
}

async function share({ table: code, title }, link, isLinkShown) {
  try {
    if (navigator.share) return await navigator.share({ text: words("share_text", { name: title, code }), url: link.value });
    await navigator.clipboard.writeText(link.value);
    showNote(words("copied"));
  } catch (error) {
    if (error.name === "AbortError") return;
    // Plain HTTP has neither. Selected, the link is at least easy to copy.
    if (!isLinkShown) go(`${code}/share`);
    await ownAddress();
    document.querySelector("#share input").focus();
  }
}
