// How a round ended: the call, the dice under the cups, and what came of it.

import { commandOf, partsOf } from "../core/buttons.js";
import { el, keyedButton } from "../core/dom.js";
import { send } from "../core/sending.js";
import { cupLabel, dice, rich, words } from "../core/text.js";
import { shortName } from "./names.js";

/** @param {Board} board @param {Server.BoardReveal} reveal */
export function drawReveal(board, { heading, cups, outcome, colour }) {
  const lifted = board.cups?.find((cup) => cup.colour === colour);
  /** @param {Server.BoardCup} cup */
  const drawCup = ({ seat, dice: faces, counted }) => {
    const shown = dice(faces, (n) => (counted.length ? (counted[n] ? "counted" : "uncounted") : ""));
    return el(
      "li",
      {},
      cups.length > 1 && shortName(board, seat),
      el("span.under-cup", {}, shown, el("span.cup")),
    );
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

/** @param {Server.BoardReveal} reveal */
export function drawReactions({ reactions, chosen_reactions: chosen }) {
  const buttons = reactions.map((button, n) => {
    const { label, data } = partsOf(button);
    const attributes = { class: chosen.includes(n) && "has-count" };
    return keyedButton(commandOf(button), () => send({ button: data }), label, attributes);
  });
  return (
    reactions.length > 0 && el("div.reactions", { role: "group", "aria-label": words("reactions") }, buttons)
  );
}
