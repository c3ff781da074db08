// Filling a region with what a read-only route answers.

import { draw, el, words } from "./dom.js";
import { get } from "./server.js";

const asked = new Map();

/** So that a screen is fresh each time it is opened. */
export function forgetLoaded() {
  asked.clear();
}

/** Asks again whenever `version` changes. Meanwhile the old content stays, unless it was another path's. */
export async function load(region, path, version, build) {
  const [before, request] = [asked.get(region), { path, version: JSON.stringify(version) }];
  if (before?.path === path && before.version === request.version) return;
  asked.set(region, request);
  if (before?.path !== path) draw(region, "loading", () => el("p.hint.loading", {}, words("loading")));
  const outcome = await get(path).then((data) => ({ data }), (error) => ({ error }));
  if (asked.get(region) !== request) return;
  if (!outcome.error) return draw(region, [path, outcome.data], () => build(outcome.data));
  const onclick = () => {
    asked.delete(region);
    load(region, path, version, build);
  };
  const { status, message } = outcome.error;
  const again = status !== 404 && el("button", { type: "button", onclick }, words("retry"));
  draw(region, [path, message], () => el("div.card", { role: "alert" }, el("p", {}, status < 500 ? message : words("not_loaded")), again));
}
