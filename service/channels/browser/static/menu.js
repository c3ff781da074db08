// A table's menu, and a lobby's options.

import { buttonRows } from "./asking.js";
import { drawGroups } from "./choices.js";
import { byId, draw, el, words } from "./dom.js";
import { load } from "./loading.js";
import { drawSeats } from "./seats.js";
import { state } from "./state.js";
import { voteRows } from "./votes.js";

export function drawMenu({ code, board }) {
  const isLobby = board.status === "lobby";
  const screens = [isLobby && board.me !== null && "options", "rules", board.round && "replay", "standings", "share", "command"];
  const links = [...screens.filter(Boolean).map((screen) => [`${code}/${screen}`, screen]), ["settings", "settings"]];
  draw(byId("menu-links"), links, () => links.map(([place, screen]) => el("a", { href: `#${place}`, "data-key": screen }, words(`screen_${screen}`))));
  const votes = voteRows(board);
  draw(byId("menu-votes"), votes, () => votes.length > 0 && el("section.card", {}, el("h2", {}, words("vote")), buttonRows(votes)));
  drawSeats(byId("menu-seats"), board);
  byId("menu-choices").hidden = isLobby;
  if (!isLobby) loadChoices(byId("menu-choices"), code);
}

export function drawOptions({ code }) {
  loadChoices(byId("options"), code);
}

function loadChoices(region, code) {
  load(region, `/browser/tables/${code}/choices`, state.boards.get(code).number, drawGroups);
}
