// The season and all time among those I play with, and my own record.

import { byId, card, el } from "../core/dom.js";
import { load } from "../core/loading.js";
import { buttonRows } from "../core/sending.js";
import { state } from "../core/state.js";
import { rich, words } from "../core/text.js";

/** @param {Place} place */
export function drawStandings({ code, board, subject: key }) {
  const ofCircle = key ? "/browser/circles/{key}/standings" : "/browser/standings";
  const route = code ? "/browser/tables/{code}/standings" : ofCircle;
  // An answer may be to one of the buttons here, which change what is shown.
  const answered = state.lines.findLast((line) => line.kind === "answer")?.number;
  load(
    byId("standings"),
    route,
    { code, key },
    [board?.status, answered],
    ({ own, added, buttons, ...lists }) => [
      added.length > 0 && el("section.card", {}, el("p", {}, rich(added)), buttonRows(buttons)),
      drawLists(lists),
      el("section.card", {}, el("p", {}, rich(own)), el("p.hint", {}, words("rating_explained"))),
    ],
  );
}

/** @param {Omit<Server.DrawnStandings, "own" | "added" | "buttons">} lists */
function drawLists({ month, season, champion, all_time: allTime, is_one_list: isOneList }) {
  if (!allTime.length) return el("p.hint", {}, words("no_standings"));
  const crown = champion.length > 0 && el("p", {}, rich(champion));
  return [
    // Only the rows of all time have the head to head and the tells.
    card(words("season", { name: month }), ranking(isOneList ? allTime : season), crown),
    !isOneList && card(words("all_time"), ranking(allTime)),
  ];
}

/** @param {Server.StandingRow[]} rows */
const ranking = (rows) =>
  rows.length ? el("ol.ranking", {}, rows.map(drawRow)) : el("p.hint", {}, words("no_season"));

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
