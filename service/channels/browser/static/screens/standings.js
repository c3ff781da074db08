// The season and all time among those I play with, and my own record.

import { byId, el } from "../core/dom.js";
import { load } from "../core/loading.js";
import { buttonRows } from "../core/sending.js";
import { state } from "../core/state.js";
import { rich, words } from "../core/text.js";

/** @param {Place} place */
export function drawStandings({ code, board, subject: key }) {
  const ofCircle = key ? "/browser/circles/{key}/standings" : "/browser/standings";
  const route = code ? "/browser/tables/{code}/standings" : ofCircle;
  load(
    byId("standings"),
    route,
    { code, key },
    // An answer may be to one of the buttons here, which change what is shown.
    [board?.status, state.lines.findLast((line) => line.kind === "answer")?.number],
    ({ own, month, season, champion, all_time: allTime, added, buttons }) => [
      added.length > 0 && el("section.card", {}, el("p", {}, rich(added)), buttonRows(buttons)),
      allTime.length === 0 && el("p.hint", {}, words("no_standings")),
      allTime.length > 0 && [
        // Only the rows of all time have the head to head.
        ranking(words("season", { name: month }), areAlike(season, allTime) ? allTime : season, champion),
        !areAlike(season, allTime) && ranking(words("all_time"), allTime, []),
      ],
      el("section.card", {}, el("p", {}, rich(own)), el("p.hint", {}, words("rating_explained"))),
    ],
  );
}

/**
 * Whether one list only repeats the other, as in a circle's first month.
 * @param {Server.StandingRow[]} some @param {Server.StandingRow[]} others
 */
function areAlike(some, others) {
  const [first, second] = [some, others].map((rows) =>
    JSON.stringify(rows.map(({ name, rating, record }) => [name, rating, record])),
  );
  return first === second;
}

/** @param {string} heading @param {Server.StandingRow[]} rows @param {RichText} footnote */
function ranking(heading, rows, footnote) {
  const list = rows.length ? el("ol.ranking", {}, rows.map(drawRow)) : el("p.hint", {}, words("no_season"));
  return el(
    "section.card",
    {},
    el("h2", {}, heading),
    list,
    footnote.length > 0 && el("p", {}, rich(footnote)),
  );
}

/** @param {Server.StandingRow} row */
function drawRow({ rank, name, rating, record, is_me: isMe, head_to_head: duel }) {
  return el(
    "li",
    { class: isMe && "you", value: rank },
    el("bdi", {}, name),
    el("b", {}, `${rating}`),
    el("small", {}, rich(record), duel && ["\n", words("head_to_head", { n: duel.join(" : ") })]),
  );
}
