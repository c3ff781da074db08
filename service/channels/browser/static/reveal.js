// How a round ended: the call, the dice under the cups, and what came of it.

import { send } from "./asking.js";
import { cupLabel, dice, el, plain, rich, words } from "./dom.js";
import { shortName } from "./names.js";
import { commandOf } from "./state.js";

export function drawReveal(board, { heading, cups, outcome, colour }) {
  const lifted = board.cups?.find((cup) => cup.colour === colour && !plain(heading).includes(cup.name));
  const drawCup = ({ seat, dice: faces, counted }) => {
    const shown = dice(faces, (n) => (counted.length ? (counted[n] ? "counted" : "uncounted") : ""));
    return el("li", {}, cups.length > 1 && shortName(board, seat), el("span.under-cup", {}, shown, el("span.cup")));
  };
  // Without the house rules, a one that counts as a four looks like a mistake.
  const faces = new Set(cups.flatMap((cup) => cup.dice.filter((_, n) => cup.counted[n])));
  const explains = faces.has(1) && (board.house_rules ?? []).map(([, meaning]) => meaning).join(" · ");
  return el(
    "div.reveal",
    { "data-cups": cups.length === 1 ? "one" : cups.length > 3 ? "many" : "few" },
    el("p", {}, lifted && [cupLabel(lifted), " "], rich(heading)),
    cups.length > 0 && el("ul", {}, cups.map(drawCup)),
    outcome.length > 0 && el("p.outcome", {}, rich(outcome), explains && el("small", {}, explains)),
  );
}

export function drawReactions({ reactions = [] }) {
  const drawOne = (button) => {
    const [label, data] = button;
    return el("button", { type: "button", class: /\d/.test(label) && "has-count", "data-key": commandOf(button), onclick: () => send({ button: data }) }, label);
  };
  return reactions.length > 0 && el("div.reactions", { role: "group", "aria-label": words("reactions") }, reactions.map(drawOne));
}
