// The rules of a game, or those of a table.

import { byId, el, plain, rich, words } from "./dom.js";
import { load } from "./loading.js";
import { sendWithName } from "./newcomer.js";

export function drawRules({ code, subject, board }) {
  const path = code ? `/browser/tables/${code}/rules` : `/browser/rules/${subject}`;
  const learn = () => sendWithName({ text: `/learn ${subject}` });
  load(byId("rules"), path, board?.rules ?? null, ({ title, text, in_force: inForce }) => [
    code && el("section.card", {}, el("h2", {}, words("at_this_table")), el("ul.points", {}, points(inForce, board))),
    el("section.card", {}, el("h2", {}, title), el("p", {}, rich(text))),
    !code && el("button.success", { type: "button", onclick: learn }, words("learn")),
  ]);
}

function points(inForce, board) {
  const names = new Map((board.house_rules ?? []).map(([name, meaning]) => [meaning, name]));
  return plain(inForce).split(" · ").map((point) => el("li", {}, names.has(point) && [el("b", {}, names.get(point)), ": "], point));
}
