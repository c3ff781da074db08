// The line to the server: one event stream in, and posts out, in order.

import { words } from "./dom.js";

const SILENCE_LIMIT = 40_000; // The server writes at least every 15 seconds.
const LONGEST_PAUSE = 4000;
const POST_PAUSES = [0, 500, 1000, 2000, 4000];
const POST_LIMIT = 10_000;

let lastPost = Promise.resolve();

/** `onState` gets "online", "offline" or "asleep". Each connection starts with all that the server has kept. */
export function listen(onUpdate, onState) {
  let source, timer, state;
  let pause = 250;

  function become(next) {
    state = next;
    clearTimeout(timer);
    if (next !== "online") source.close();
    onState(next);
  }

  function lose() {
    become("offline");
    timer = setTimeout(connect, pause * (0.5 + Math.random() / 2));
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  }

  // EventSource reconnects by itself, but gives up for good at a proxy's first 503.
  function connect() {
    source?.close();
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_LIMIT);
    source = new EventSource("/browser/events");
    source.onerror = lose;
    source.addEventListener("superseded", () => become("asleep"));
    source.onmessage = (event) => {
      become("online");
      pause = 250;
      timer = setTimeout(lose, SILENCE_LIMIT);
      onUpdate(JSON.parse(event.data));
    };
  }

  addEventListener("offline", lose);
  addEventListener("online", connect);
  for (const type of ["focus", "click"]) addEventListener(type, () => state === "asleep" && connect());
  // A phone may have cut the stream of a hidden tab without a word.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}

/** Resolves to null once the input is stored, or else to the reason why it was not. */
export function post(input) {
  const body = JSON.stringify({
    ...input,
    id: crypto.getRandomValues(new Uint32Array(3)).join("-"),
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
      const response = await fetch("/browser/say", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body,
        signal: AbortSignal.timeout(POST_LIMIT),
      });
      if (response.ok) return null;
      if (response.status < 500) return await response.text();
    } catch {
      // The network failed, which is worth another try.
    }
  }
  return words("not_sent");
}
