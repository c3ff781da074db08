// The season and all time among those I play with, and my own record.

import { byId, el, rich, words } from "./dom.js";
import { load } from "./loading.js";

export function drawStandings({ code, board }) {
  const path = code ? `/browser/tables/${code}/standings` : "/browser/standings";
  load(byId("standings"), path, board?.status ?? null, ({ own, month, season, champion, all_time: allTime }) => [
    allTime.length === 0 && el("p.hint", {}, words("no_standings")),
    allTime.length > 0 && [
      ranking(words("season", { name: month }), season, champion),
      ranking(words("all_time"), allTime, []),
    ],
    el("section.card", {}, el("h2", {}, words("own_record")), el("p", {}, rich(own)), el("p.hint", {}, words("rating_explained"))),
  ]);
}

function ranking(heading, rows, footnote) {
  const list = rows.length ? el("ol.ranking", {}, rows.map(drawRow)) : el("p.hint", {}, words("no_season"));
  return el("section.card", {}, el("h2", {}, heading), list, footnote.length > 0 && el("p", {}, rich(footnote)));
}

function drawRow({ name, rating, record, is_me: isMe, head_to_head: duel }) {
  return el(
    "li",
    { class: isMe && "you" },
    el("bdi", {}, name),
    el("b", {}, `${rating}`),
    el("small", {}, rich(record), duel && ["\n", words("head_to_head", { n: duel.join(" : ") })]),
  );
}
