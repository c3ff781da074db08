// Groups of explained choices, as the server lists them for options, menus and settings.

import { press } from "./asking.js";
import { el, rich } from "./dom.js";
import { askFirst } from "./notes.js";
import { commandOf } from "./state.js";

export function drawGroups(groups) {
  return groups.map(({ heading, explanation, choices }) => {
    const isList = choices.some((choice) => choice.explanation || choice.question);
    return el(
      "section.card",
      {},
      el("h2", {}, heading),
      explanation.length > 0 && el("p.hint", {}, rich(explanation)),
      el("div", { class: isList ? "choices" : "row", role: "group", "aria-label": heading }, choices.map(drawChoice)),
    );
  });
}

function drawChoice({ button, is_chosen: isChosen, explanation, question }) {
  const [label, , style] = button;
  const onclick = () => (question ? askFirst(question, label, () => press(button)) : press(button));
  // A switch keeps its key, and so the focus, when it is turned.
  const key = commandOf(button).replace(/=(on|off)$|^un(?=mute)/, "");
  return choice({ label, explanation, isChosen, key, onclick, kind: style === "danger" && "risky" });
}

export function choice({ label, explanation, isChosen, key, onclick, kind }) {
  const attributes = { type: "button", class: kind, "data-key": key, "aria-pressed": isChosen == null ? null : `${isChosen}`, onclick };
  return el("button.choice", attributes, el("span", {}, label), explanation && el("small", {}, explanation));
}
