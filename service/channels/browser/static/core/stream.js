// The server's event stream. It is read with fetch: EventSource cannot send the Mini App's header,
// does not say why it was refused, and gives up for good at a proxy's first 503.

import { newId, request, signIn } from "./server.js";
import { isInView, whenViewChanges } from "./visibility.js";

/**
 * A stream is superseded by those of newer tabs. A refusal is final.
 * @typedef {"online" | "offline" | "superseded" | "refused"} StreamState
 */

const SILENCE_LIMIT = 40_000; // The server writes at least every 15 seconds.
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [250, 4000];
const SAY_WATCHING_EVERY = 15_000;

/**
 * Keeps the stream open. Each connection starts with all that the server has kept.
 * @param {(update: Server.Update) => void} onUpdate
 * @param {(state: StreamState, reason?: string) => void} onState Only a refusal has a reason.
 */
export function listen(onUpdate, onState) {
  /** @type {StreamState} */
  let state = "offline";
  let connection = new AbortController();
  let id = "";
  let timer = 0;
  let pause = SHORTEST_PAUSE;

  /** @param {StreamState} next @param {string} [reason] */
  function become(next, reason) {
    state = next;
    clearTimeout(timer);
    if (next !== "online") connection.abort();
    onState(next, reason);
  }

  function lose() {
    if (state === "refused") return;
    become("offline");
    timer = setTimeout(connect, pause * (0.5 + Math.random() / 2));
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  }

  /** @param {string} type @param {string} data */
  function receive(type, data) {
    if (type === "refused") return become(type, data);
    if (type === "superseded") return become(type);
    become("online");
    pause = SHORTEST_PAUSE;
    timer = setTimeout(lose, SILENCE_LIMIT);
    try {
      /** @type {Server.Update} */
      const update = JSON.parse(data);
      if (update.wants_receipt && isInView()) sayWatching("PUT");
      onUpdate(update);
    } catch (error) {
      // A fault in drawing is no lost connection.
      reportError(error);
    }
  }

  async function connect() {
    if (state === "refused") return;
    connection.abort();
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_LIMIT);
    id = newId();
    connection = new AbortController();
    const { signal } = connection;
    const path = `/browser/events?stream=${id}${isInView() ? "" : "&hidden"}`;
    await read(path, signal, (type, data) => signal.aborted || receive(type, data)).catch(() => {});
    if (!signal.aborted) lose();
  }

  /**
   * Says whether the page is in view. While it is, its player gets no push, nor a try on another device.
   * @param {"PUT" | "DELETE"} method
   */
  function sayWatching(method) {
    if (state === "online" || method === "DELETE")
      request(`/browser/watching/${id}`, { method, keepalive: true }).catch(() => {});
  }

  addEventListener("offline", lose);
  addEventListener("online", connect);
  for (const type of ["focus", "click"]) addEventListener(type, () => state === "superseded" && connect());
  // A phone may have cut the stream of a hidden tab without a word.
  whenViewChanges(() => (isInView() ? connect() : sayWatching("DELETE")));
  addEventListener("pagehide", () => sayWatching("DELETE"));
  setInterval(() => isInView() && sayWatching("PUT"), SAY_WATCHING_EVERY);
  connect();
}

/**
 * Reads events until the stream ends. It understands only what our server writes.
 * @param {string} path @param {AbortSignal} signal @param {(type: string, data: string) => void} onEvent
 */
async function read(path, signal, onEvent) {
  const response = await fetch(path, { headers: signIn, signal });
  // Our own refusals are plain text. A proxy's page is not worth showing, and its refusal may pass.
  const isRefusal =
    [401, 403].includes(response.status) && response.headers.get("Content-Type")?.startsWith("text/plain");
  if (isRefusal) onEvent("refused", await response.text());
  if (!response.ok || !response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (rest + piece.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const [, type = "message", data] = event.match(/^(?:event: (\w+)\n)?data: (.*)$/s) ?? [];
      if (data === undefined) return;
      onEvent(type, data);
    }
  }
}
