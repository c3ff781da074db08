// A table's menu, and a lobby's options.

import { drawGroups } from "../core/choices.js";
import { byId, draw, el } from "../core/dom.js";
import { load } from "../core/loading.js";
import { words } from "../core/text.js";
import { drawSeats } from "../table/seats.js";
import { drawVote } from "../table/votes.js";

/** @param {Board} board */
export function drawMenu(board) {
  const isLobby = board.status === "lobby";
  const screens = /** @type {const} */ ([
    isLobby && board.me !== null && "options",
    "rules",
    board.round > 0 && "replay",
    "standings",
    "share",
    Boolean(board.commitment) && board.status !== "finished" && "fair",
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
  const { votes = [] } = board;
  draw(byId("menu-votes"), votes, () => votes.map((vote) => el("section.card", {}, drawVote(vote))));
  drawSeats(byId("menu-seats"), board);
  const route = isLobby ? "/browser/tables/{code}/lobby" : "/browser/tables/{code}/choices";
  load(byId("menu-choices"), route, { code: board.table }, board.number, drawGroups);
}

/** @param {Board} board */
export function drawOptions(board) {
  load(byId("options"), "/browser/tables/{code}/choices", { code: board.table }, board.number, drawGroups);
}
