// Requests to the server. What the player does is posted in order.

import { words } from "./dom.js";
import { isMiniApp, launchData } from "./miniapp.js";

const POST_PAUSES = [0, 500, 1000, 2000, 4000];
const REQUEST_LIMIT = 10_000;

export const signIn = isMiniApp ? { Authorization: `tma ${launchData.replace(/[^!-~]/gu, encodeURIComponent)}` } : {};

let lastPost = Promise.resolve();

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Resolves to a response that is OK. Otherwise the error's message is fit to show. */
export async function request(path, { headers, ...options } = {}) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { ...signIn, ...headers }, signal: AbortSignal.timeout(REQUEST_LIMIT) });
  } catch {
    throw new Error(words("not_sent"));
  }
  if (response.ok) return response;
  const { status } = response;
  throw Object.assign(new Error(status < 500 ? await response.text() : words("not_sent")), { status });
}

export const get = async (path) => (await request(path)).json();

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
