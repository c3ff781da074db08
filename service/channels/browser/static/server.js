// The line to the server: one event stream in, and posts out, in order.

import { words } from "./dom.js";
import { isMiniApp, launchData } from "./miniapp.js";

const SILENCE_LIMIT = 40_000; // The server writes at least every 15 seconds.
const LONGEST_PAUSE = 4000;
const POST_PAUSES = [0, 500, 1000, 2000, 4000];
const POST_LIMIT = 10_000;
const SAY_WATCHING_EVERY = 15_000;

const signIn = isMiniApp ? { Authorization: `tma ${launchData.replace(/[^!-~]/gu, encodeURIComponent)}` } : {};
const qrImages = new Map();

let lastPost = Promise.resolve();
let address;

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * `onState` gets "online", "offline", "asleep", or "refused" with the reason, which is final.
 * Each connection starts with all that the server has kept.
 */
export function listen(onUpdate, onState) {
  let source, timer, state, id;
  let pause = 250;

  function become(next, reason) {
    state = next;
    clearTimeout(timer);
    if (next !== "online") source.close();
    onState(next, reason);
  }

  function lose() {
    if (state === "refused") return;
    become("offline");
    timer = setTimeout(connect, pause * (0.5 + Math.random() / 2));
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  }

  // EventSource reconnects by itself, but gives up for good at a proxy's first 503.
  function connect() {
    if (state === "refused") return;
    source?.close();
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_LIMIT);
    id = newId();
    const path = `/browser/events?stream=${id}${document.hidden ? "&hidden" : ""}`;
    source = isMiniApp ? new SignedSource(path) : new EventSource(path);
    source.addEventListener("error", lose);
    source.addEventListener("refused", (event) => become("refused", event.data));
    source.addEventListener("superseded", () => become("asleep"));
    source.addEventListener("message", (event) => {
      become("online");
      pause = 250;
      timer = setTimeout(lose, SILENCE_LIMIT);
      onUpdate(JSON.parse(event.data));
    });
  }

  // While a page is in view, its player is not sent a push, nor tried on another device.
  function sayWatching(method) {
    if (state === "online" || method === "DELETE") request(`/browser/watching/${id}`, { method, keepalive: true }).catch(() => {});
  }

  addEventListener("offline", lose);
  addEventListener("online", connect);
  for (const type of ["focus", "click"]) addEventListener(type, () => state === "asleep" && connect());
  // A phone may have cut the stream of a hidden tab without a word.
  document.addEventListener("visibilitychange", () => (document.hidden ? sayWatching("DELETE") : connect()));
  setInterval(() => document.hidden || sayWatching("PUT"), SAY_WATCHING_EVERY);
  connect();
  // The Mini App is a device of its own, which has yet to be sent its player's tables.
  if (isMiniApp) post({ text: "devices here" });
}

/** Stands in for EventSource, which cannot send a header. It reads only what our server writes. */
class SignedSource extends EventTarget {
  #closing = new AbortController();

  constructor(path) {
    super();
    const end = () => this.#emit("error");
    this.#read(path).then(end, end);
  }

  close() {
    this.#closing.abort();
  }

  async #read(path) {
    const response = await fetch(path, { headers: signIn, signal: this.#closing.signal });
    if ([401, 403].includes(response.status)) this.#emit("refused", await response.text());
    if (!response.ok) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const events = (rest + piece.value).split("\n\n");
      rest = events.pop();
      for (const event of events) {
        const [, type = "message", data] = event.match(/^(?:event: (\w+)\n)?data: (.*)$/s);
        this.#emit(type, data);
      }
    }
  }

  #emit(type, data) {
    if (!this.#closing.signal.aborted) this.dispatchEvent(new MessageEvent(type, { data }));
  }
}

/** Resolves to a response that is OK. Otherwise the error's message is fit to show. */
export async function request(path, { headers, ...options } = {}) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { ...signIn, ...headers }, signal: AbortSignal.timeout(POST_LIMIT) });
  } catch {
    throw new Error(words("not_sent"));
  }
  if (response.ok) return response;
  const { status } = response;
  throw Object.assign(new Error(status < 500 ? await response.text() : words("not_sent")), { status });
}

export const get = async (path) => (await request(path)).json();

/** `url` is where others find this page. `warning` is set if they cannot. */
export function ownAddress() {
  address ??= get("/browser/address").catch(() => {
    address = null;
    return { url: location.origin, warning: null };
  });
  return address;
}

/** Resolves to the URL of an image, or to null. The path goes in a header, as it may hold a link code. */
export function qrImage(path) {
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

/** Resolves to null once the input is stored, or else to the reason why it was not. */
export function post(input) {
  const body = JSON.stringify({
    ...input,
    id: newId(),
    zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  lastPost = lastPost.then(() => deliver(body));
  return lastPost;
}

// The id makes a repeat harmless.
async function deliver(body) {
  for (const pause of POST_PAUSES) {
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    try {
      await request("/browser/say", { method: "POST", headers: { "Content-Type": "application/json" }, body });
      return null;
    } catch (error) {
      // A failure of the network or the server is worth another try.
      if (error.status < 500) return error.message;
    }
  }
  return words("not_sent");
}
