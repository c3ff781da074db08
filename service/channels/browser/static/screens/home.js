// The front page: my tables, a new one, or a seat at a friend's.

import { invitations } from "../core/alerts.js";
import { openLinkQuestion } from "../core/answers.js";
import { byId, draw, el, keyedButton, whenSubmitted } from "../core/dom.js";
import { load } from "../core/loading.js";
import { askForName, saveName, sendWithName } from "../core/name-box.js";
import { codeIn, go } from "../core/navigation.js";
import { showNote } from "../core/notes.js";
import { hasSeenResult, myTables, seatAt } from "../core/state.js";
import { die, rich, words } from "../core/text.js";
import { votesForMe } from "../table/votes.js";
import { drawTodaysLine } from "./today.js";

/** @type {Server.GameOffer[]} */
const GAMES = JSON.parse(document.body.dataset.games ?? "");

export function drawHome() {
  const rows = myTables().map(summary);
  const [pressing, others] = [rows.filter((row) => row.need), rows.filter((row) => !row.need)];
  drawTodaysLine();
  draw(byId("needs"), [pressing, invitations(), openLinkQuestion()], () => [
    drawLinkQuestion(),
    pressing.map(drawRow),
    invitations().map(drawInvitation),
  ]);
  draw(byId("tables"), others, () => others.map(drawRow));
  byId("for-me").hidden = !byId("needs").hasChildNodes();
  byId("my-tables").hidden = others.length === 0;
  byId("hero").hidden = rows.length > 0 || !byId("for-me").hidden;
  byId("home-name").hidden = !askForName(byId("home-name"));
  // With no seat yet, the name goes with whatever takes one.
  byId("save-name").hidden = rows.length === 0;
  const results = myTables().filter((board) => board.status === "finished");
  load(byId("circles"), "/browser/circles", {}, [results.length, results[0]?.table], (all) =>
    all.map(drawCircle),
  );
  draw(byId("games"), GAMES, () => GAMES.map(drawGame));
}

/** All that a table's row shows. @param {Board} board */
function summary(board) {
  const { table, title, company = [], status } = board;
  const [need, isNew] = [needOf(board), status === "finished" && !hasSeenResult(board)];
  return { table, title, company, need, isNew, progress: need ? words(need) : progressOf(board) };
}

/** What the table wants of me, if anything. @param {Board} board @returns {Server.Word | null} */
export function needOf(board) {
  if (board.is_my_turn) return "your_turn";
  if (votesForMe(board).length) return "vote";
  return board.status === "lobby" && board.is_booked ? "asked_to_rematch" : null;
}

/** @param {Server.DrawnCircle} circle */
function drawCircle({ key, title, group }) {
  return el(
    "a",
    { href: `#standings/${key}`, "data-key": key },
    el("bdi", {}, title),
    el("small", {}, group),
  );
}

/** @param {Line} line */
function drawInvitation({ table, text }) {
  return el("li", {}, el("a.waits", { href: `#${table}`, "data-key": table }, el("span", {}, rich(text))));
}

function drawLinkQuestion() {
  return openLinkQuestion() && el("li", {}, el("a.waits", { href: "#devices" }, words("link_waits")));
}

/** @param {Board} board */
function progressOf(board) {
  const { status, seats, me, on_turn: onTurn } = board;
  if (status === "finished" && me !== null && board.winners.includes(me)) return words("you_won");
  if (status !== "playing") return words(`state_${status}`);
  if (me === null) return words("state_watching");
  return seats[me].away
    ? words("state_away")
    : words("waits_for", { name: seatAt(board, onTurn)?.name ?? "…" });
}

/** @param {ReturnType<typeof summary>} row */
function drawRow({ table, title, company, need, isNew, progress }) {
  const link = el(
    "a",
    { href: `#${table}`, "data-key": table, class: need ? "waits" : isNew && "unseen-result" },
    el("span", {}, el("strong", {}, title), " ", el("code", {}, table)),
    el("small", {}, rich(company)),
    el("small.progress", {}, progress),
  );
  return el("li", {}, link);
}

/** @param {Server.GameOffer} game */
function drawGame({ name, title, pitch, sample }) {
  /** @param {Server.Word} label @param {string} text */
  const opens = (label, text, style = "") =>
    keyedButton(text, () => sendWithName({ text }), words(label), { class: style });
  const plays = [
    opens("play_computer", `/new ${name} solo`, "success"),
    opens("play_friends", `/new ${name}`),
  ];
  const links = [
    opens("learn", `/learn ${name}`, "plain"),
    el("a", { href: `#rules/${name}` }, words("screen_rules")),
    opens("duel", `/duel ${name}`, "plain"),
  ];
  return el(
    "section.card.game",
    { "data-game": name, "aria-label": title },
    el("h3", {}, title),
    el("div.sample", { "aria-hidden": "true" }, ...sample.map((face) => die(face))),
    el("p.hint", {}, pitch),
    el("div.row", {}, plays),
    el("div.links", {}, links),
  );
}

whenSubmitted(byId("home-name"), saveName);

whenSubmitted(byId("join"), () => {
  const code = codeIn(byId("code").value).slice(0, 8);
  if (code) go(code);
  else showNote(words("needs_code"));
});
