// A table's menu, and a lobby's options.

import { drawGroups } from "../core/choices.js";
import { byId, draw, el } from "../core/dom.js";
import { load } from "../core/loading.js";
import { buttonRows } from "../core/sending.js";
import { words } from "../core/text.js";
import { drawSeats } from "../table/seats.js";
import { voteRows } from "../table/votes.js";

/** @param {Board} board */
export function drawMenu(board) {
  const isLobby = board.status === "lobby";
  const screens = /** @type {const} */ ([
    isLobby && board.me !== null && "options",
    "rules",
    board.round > 0 && "replay",
    "standings",
    "share",
    "command",
    "settings",
  ]).filter((screen) => screen !== false);
  const links = screens.map((screen) => ({
    screen,
    href: screen === "settings" ? "#settings" : `#${board.table}/${screen}`,
  }));
  draw(byId("menu-links"), links, () =>
    links.map(({ screen, href }) => el("a", { href, "data-key": screen }, words(`screen_${screen}`))),
  );
  const votes = voteRows(board);
  draw(
    byId("menu-votes"),
    votes,
    () => votes.length > 0 && el("section.card", {}, el("h2", {}, words("vote")), buttonRows(votes)),
  );
  drawSeats(byId("menu-seats"), board);
  byId("menu-choices").hidden = isLobby;
  if (!isLobby) loadChoices(byId("menu-choices"), board);
}

/** @param {Board} board */
export function drawOptions(board) {
  loadChoices(byId("options"), board);
}

/** @param {HTMLElement} region @param {Board} board */
function loadChoices(region, board) {
  load(region, "/browser/tables/{code}/choices", { code: board.table }, board.number, drawGroups);
}
