// Which screen is on show. The address's fragment names it: `K7QM`, `K7QM/replay/review`, `rules/mia`.

import { launchTable } from "./mini-app.js";
import { hasSeenResult, isMine, myTables, state } from "./state.js";

export const HOME = "new";
const CODE = /^[A-Z0-9]+$/;
/** @type {ScreenName[]} */
const AT_A_TABLE = ["talk", "menu", "options", "share", "rules", "standings", "replay", "fair", "command"];
/** @type {ScreenName[]} */
const ELSEWHERE = ["settings", "devices", "standings", "command", "rules", "link", "today"];

/** How many of the history's entries before this one are the page's own. @type {number} */
let depth = history.state?.depth ?? 0;
let onMove = () => {};

/** @param {() => void} listener */
export function whenMoved(listener) {
  onMove = listener;
}

/** The code in a link, or in whatever was typed or pasted in its place. @param {string} text */
export function codeIn(text) {
  return text
    .replace(/^.*[?&](?:join|link)=([^&#]*).*$/i, "$1")
    .replace(/[^a-z0-9]/gi, "")
    .toUpperCase()
    .slice(0, 20);
}

/** The place on show. A table that is not mine is shown as an invitation. @returns {Place} */
export function here() {
  const [first, second, third] = location.hash.slice(1).split("/");
  const elsewhere = ELSEWHERE.find((screen) => screen === first);
  if (elsewhere) return { screen: elsewhere, subject: second };
  if (!CODE.test(first)) return { screen: "home" };
  const board = state.boards.get(first);
  if (!board || !isMine(board)) return { screen: "invitation", code: first };
  const isOutdated = second === "options" && board.status !== "lobby";
  const named = AT_A_TABLE.find((screen) => screen === second);
  return { screen: named && !isOutdated ? named : "table", code: first, board, subject: third };
}

export const currentBoard = () => here().board;

/** Opens the place that this fragment names. @param {string} place */
export function go(place) {
  const { screen, board } = here();
  // The next game takes a finished one's place, so that Back leads home.
  if (screen === "table" && board?.status === "finished" && CODE.test(place)) replacePlace(place);
  else if (location.hash !== `#${place}`) history.pushState({ depth: ++depth }, "", `#${place}`);
  onMove();
}

/** Changes the address for a move that the player did not make. The caller draws. @param {string} place */
export function replacePlace(place) {
  history.replaceState({ depth }, "", `#${place}`);
}

export function back() {
  if (depth > 0) return history.back();
  const { screen, board } = here();
  replacePlace(board && screen !== "table" ? board.table : HOME);
  onMove();
}

/** Opens what the address asks for, with home under it so that the browser's Back does not leave the site. */
export function openFirstPlace() {
  const query = new URLSearchParams(location.search);
  const link = codeIn(query.get("link") ?? "");
  const pressing = myTables().filter((board) => board.status !== "finished" || !hasSeenResult(board));
  const asked =
    codeIn(query.get("join") ?? "") || (link && `link/${link}`) || location.hash.slice(1) || launchTable;
  const place = asked || (pressing.length === 1 ? pressing[0].table : HOME);
  for (const name of ["join", "link"]) query.delete(name);
  const path = location.pathname + (`${query}` && `?${query}`);
  history.replaceState({ depth }, "", `${path}#${depth > 0 ? place : HOME}`);
  if (depth === 0 && place !== HOME) history.pushState({ depth: ++depth }, "", `#${place}`);
}

addEventListener("popstate", () => {
  // An entry with no state was made just now, by a link.
  depth = history.state?.depth ?? depth + 1;
  history.replaceState({ depth }, "");
  onMove();
});
