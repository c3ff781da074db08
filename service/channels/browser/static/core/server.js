// Requests to the server. What the player does is posted in order.

import { isMiniApp, launchData } from "./mini-app.js";
import { fillIn, words } from "./text.js";

const POST_PAUSES = [0, 500, 1000, 2000, 4000];
const REQUEST_LIMIT = 10_000;

/** The headers that say who asks. Outside the Mini App, the cookie does. @type {Record<string, string>} */
export const signIn = isMiniApp
  ? { Authorization: `tma ${launchData.replace(/[^!-~]/gu, encodeURIComponent)}` }
  : {};

/** @type {Promise<string | null>} */
let lastPost = Promise.resolve(null);

/** The server has said no, and why. Unlike a failure of the network or the server, it is not tried again. */
export class Refusal extends Error {
  /** @param {string} reason @param {number} status */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }
}

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * Resolves to a response that is OK. Otherwise the error's message is fit to show.
 * @param {string} path @param {RequestInit & {headers?: Record<string, string>}} options
 */
export async function request(path, { headers, ...options } = {}) {
  const signal = AbortSignal.timeout(REQUEST_LIMIT);
  const response = await fetch(path, { ...options, headers: { ...signIn, ...headers }, signal }).catch(
    () => null,
  );
  if (response?.ok) return response;
  if (response && response.status < 500) throw new Refusal(await response.text(), response.status);
  throw new Error(words("not_sent"));
}

/**
 * @template {keyof Server.Routes} Route
 * @param {Route} route @param {Blanks} blanks @returns {Promise<Server.Routes[Route]>}
 */
export async function get(route, blanks = {}) {
  return (await request(fillIn(route, blanks))).json();
}

/** Resolves to null once the input is stored, or else to the reason why it was not. @param {Input} input */
export function post(input) {
  /** @type {Partial<Server.Posted>} */
  const posted = { ...input, id: newId(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  lastPost = lastPost.then(() => deliver(JSON.stringify(posted)));
  return lastPost;
}

/** Tries several times. The id in the body makes a repeat harmless. @param {string} body */
async function deliver(body) {
  for (const pause of POST_PAUSES) {
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    try {
      await request("/browser/say", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body,
      });
      return null;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
    }
  }
  return words("not_sent");
}
