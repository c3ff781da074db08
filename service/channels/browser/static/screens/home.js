// The front page: my tables, a new one, or a seat at a friend's.

import { byId, draw, el } from "../core/dom.js";
import { askForName, sendWithName } from "../core/name-box.js";
import { codeIn, go } from "../core/navigation.js";
import { showNote } from "../core/notes.js";
import { hasSeenResult, myTables, seatAt } from "../core/state.js";
import { die, rich, words } from "../core/text.js";

/** @type {Server.GameOffer[]} */
const GAMES = JSON.parse(document.body.dataset.games ?? "");

export function drawHome() {
  const rows = myTables().map(summary);
  byId("hero").hidden = rows.length > 0;
  byId("my-tables").hidden = rows.length === 0;
  byId("home-name").hidden = !askForName(byId("home-name"));
  draw(byId("tables"), rows, () => rows.map(drawRow));
  draw(byId("games"), GAMES, () => GAMES.map(drawGame));
}

/** All that a table's row shows. @param {Board} board */
function summary(board) {
  const { table, title, company = [], status, is_my_turn: waits } = board;
  const isNew = status === "finished" && !hasSeenResult(board);
  return { table, title, company, waits, isNew, progress: progressOf(board) };
}

/** @param {Board} board */
function progressOf(board) {
  const { status, seats, me, on_turn: onTurn } = board;
  if (board.is_my_turn) return words("your_turn");
  if (status === "finished" && me !== null && board.winners.includes(me)) return words("you_won");
  if (status !== "playing") return words(`state_${status}`);
  if (me === null) return words("state_watching");
  return seats[me].away
    ? words("state_away")
    : words("waits_for", { name: seatAt(board, onTurn)?.name ?? "…" });
}

/** @param {ReturnType<typeof summary>} row */
function drawRow({ table, title, company, waits, isNew, progress }) {
  const link = el(
    "a",
    { href: `#${table}`, "data-key": table, class: waits ? "waits" : isNew && "unseen-result" },
    el("span", {}, el("strong", {}, title), " ", el("code", {}, table)),
    el("small", {}, rich(company)),
    el("small.progress", {}, progress),
  );
  return el("li", {}, link);
}

/** @param {Server.GameOffer} game */
function drawGame({ name, title, pitch, sample }) {
  /** @param {"button" | `button.${string}`} selector @param {Server.Word} label @param {string} text */
  const opens = (selector, label, text) => {
    const onclick = () => sendWithName({ text });
    return el(selector, { type: "button", "data-key": text, onclick }, words(label));
  };
  return el(
    "section.card.game",
    { "data-game": name, "aria-label": title },
    el("h3", {}, title),
    el(
      "div.sample",
      { "aria-hidden": "true" },
      sample.map((face) => die(face)),
    ),
    el("p.hint", {}, pitch),
    el(
      "div.row",
      {},
      opens("button.success", "play_computer", `/new ${name} solo`),
      opens("button", "play_friends", `/new ${name}`),
    ),
    el(
      "div.links",
      {},
      opens("button.plain", "learn", `/learn ${name}`),
      el("a", { href: `#rules/${name}` }, words("screen_rules")),
      opens("button.plain", "duel", `/duel ${name}`),
    ),
  );
}

byId("join").onsubmit = (event) => {
  event.preventDefault();
  const code = codeIn(byId("code").value).slice(0, 8);
  if (code) go(code);
  else showNote(words("needs_code"));
};
