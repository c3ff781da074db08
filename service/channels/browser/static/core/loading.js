// Filling a region with what a read-only route answers.

import { draw, el, keyedButton } from "./dom.js";
import { get, Refusal } from "./server.js";
import { fillIn, words } from "./text.js";

/** Each region's latest request. @type {Map<HTMLElement, {path: string, version: string, isOpen: boolean}>} */
const asked = new Map();

/** Makes every region load again, so that a screen is fresh each time it is opened. */
export function forgetLoaded() {
  asked.clear();
}

/** @param {HTMLElement} region */
export const isLoading = (region) => asked.get(region)?.isOpen;

/**
 * Asks again whenever `version` changes. Meanwhile the old content stays, unless it was another path's.
 * @template {keyof Server.Routes} Route
 * @param {HTMLElement} region @param {Route} route @param {Blanks} blanks @param {unknown} version
 * @param {(answer: Server.Routes[Route]) => Content} build
 */
export async function load(region, route, blanks, version, build) {
  const path = fillIn(route, blanks);
  const [before, request] = [asked.get(region), { path, version: JSON.stringify(version), isOpen: true }];
  if (before?.path === path && before.version === request.version) return;
  asked.set(region, request);
  if (before?.path !== path) draw(region, "loading", () => el("p.hint.loading", {}, words("loading")));
  const [outcome] = await Promise.allSettled([get(route, blanks)]);
  request.isOpen = false;
  if (asked.get(region) !== request) return;
  if (outcome.status === "fulfilled") return draw(region, [path, outcome.value], () => build(outcome.value));
  const onclick = () => {
    asked.delete(region);
    load(region, route, blanks, version, build);
  };
  const refusal = outcome.reason instanceof Refusal ? outcome.reason : null;
  const reason = refusal?.message ?? words("not_loaded");
  const again = refusal?.status !== 404 && keyedButton("retry", onclick, words("retry"));
  draw(region, [path, reason], () =>
    el("div.card", { role: "alert", class: refusal && "gone" }, el("p", {}, reason), again),
  );
}
