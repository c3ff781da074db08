// The seal of a table's dice, and in a lobby the box for a word to shake them with.

import { byId, draw, el, whenSubmitted } from "../core/dom.js";
import { here } from "../core/navigation.js";
import { send } from "../core/sending.js";
import { words } from "../core/text.js";

/** @param {Board} board */
export function drawFairDice({ commitment, shaken_with: shaken = [], status, me }) {
  draw(byId("seal"), [commitment, shaken], () => [
    el("code.hash", {}, commitment),
    shaken.length > 0 && el("p", {}, words("shaken_with"), " ", el("code", {}, shaken.join(" "))),
  ]);
  byId("shake").hidden = status !== "lobby" || me === null;
}

whenSubmitted(byId("shake"), async () => {
  const box = byId("word");
  const word = box.value.trim();
  if (word && (await send({ text: `/shake ${word}`, table: here().code }))) box.value = "";
});
