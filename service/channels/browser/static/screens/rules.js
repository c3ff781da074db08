// The rules of a game, or those of a table.

import { byId, card, el, keyedButton } from "../core/dom.js";
import { load } from "../core/loading.js";
import { sendWithName } from "../core/name-box.js";
import { rich, words } from "../core/text.js";

/** @param {Place} place */
export function drawRules({ code, subject, board }) {
  const route = code ? "/browser/tables/{code}/rules" : "/browser/rules/{game}";
  const learn = () => sendWithName({ text: `/learn ${subject}` });
  load(byId("rules"), route, { code, game: subject }, board?.rules ?? null, ({ title, text, points }) => [
    code && card(words("at_this_table"), el("ul.points", {}, points.map(drawPoint))),
    card(title, el("p", {}, rich(text))),
    !code && keyedButton("learn", learn, words("learn"), { class: "success" }),
  ]);
}

/** @param {Server.RulePoint} point */
const drawPoint = ({ name, meaning }) => el("li", {}, name && [el("b", {}, name), ": "], meaning);
