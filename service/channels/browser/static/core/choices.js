// Groups of explained choices, as the server lists them for options, menus and settings.

import { commandOf, partsOf } from "./buttons.js";
import { card, el, keyedButton } from "./dom.js";
import { askFirst } from "./notes.js";
import { press } from "./sending.js";
import { rich } from "./text.js";

/** @param {Server.ChoiceGroup[]} groups */
export function drawGroups(groups) {
  return groups.map(({ heading, explanation, choices }) => {
    const isList = choices.some((choice) => choice.explanation || choice.question);
    const group = { class: isList ? "choices" : "row", role: "group", "aria-label": heading };
    const hint = explanation.length > 0 && el("p.hint", {}, rich(explanation));
    return card(heading, hint, el("div", group, choices.map(drawChoice)));
  });
}

/** @param {Server.Choice} offered */
function drawChoice({ button, is_chosen: isChosen, explanation, question, is_disabled: isDisabled }) {
  const { label, style } = partsOf(button);
  const onclick = () => (question ? askFirst(question, label, () => press(button)) : press(button));
  // A switch keeps its key, and so the focus, when it is turned.
  const key = commandOf(button).replace(/=(on|off)$|^un(?=mute)/, "");
  return choice({ label, explanation, isChosen, key, onclick, isDisabled, isRisky: style === "danger" });
}

/**
 * A button with its explanation. Without `isChosen` it does something, and is no switch.
 * @param {{label: string, explanation?: string, isChosen?: boolean | null, key: string, onclick: () => void,
 *   isRisky?: boolean, isDisabled?: boolean}} options
 */
export function choice({ label, explanation, isChosen, key, onclick, isRisky, isDisabled }) {
  const content = [el("span", {}, label), explanation && el("small", {}, explanation)];
  return keyedButton(key, onclick, content, {
    class: isRisky ? "choice risky" : "choice",
    disabled: isDisabled,
    "aria-pressed": isChosen == null ? null : `${isChosen}`,
  });
}
