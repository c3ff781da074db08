// QR codes of the page's own addresses, which the server draws.

import { el } from "./dom.js";
import { request } from "./server.js";
import { words } from "./text.js";

/** @type {Map<string, Promise<string | null>>} */
const images = new Map();

/** @param {string} path */
export function qrCode(path) {
  const image = el("img.qr", { alt: words("qr_code"), width: 200, height: 200 });
  const loading = images.get(path) ?? fetchImage(path);
  images.set(path, loading);
  loading.then((url) => (url ? image.setAttribute("src", url) : image.remove()));
  return image;
}

/** Resolves to the image's URL, or to null. @param {string} path */
async function fetchImage(path) {
  try {
    // The path goes in a header, as it may hold a link code.
    const response = await request("/browser/qr", { headers: { "X-Path": path } });
    return URL.createObjectURL(await response.blob());
  } catch {
    images.delete(path);
    return null;
  }
}
