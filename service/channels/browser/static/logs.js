// A list of lines that grows at its end.

import { byId, el, rich } from "./dom.js";
import { state } from "./state.js";

/** A latecomer has no seat, and talks under their own name. */
export const isOwnTalk = (line, board) => Boolean(line.speaker) && line.speaker === (board?.seats[board.me]?.name ?? state.profile.name);

/** Talk is a sign, a name, a colon and the words. A computer player's ends a line of news. */
export const spokenPart = ({ text }) => (text.length >= 4 && text.at(-1)[1] === "talk" ? [text.at(-3), " ", text.at(-1)] : []);

function drawLine(line, board) {
  const { number, text, speaker } = line;
  const spoken = line.kind === "talk" ? spokenPart(line) : [];
  const kind = speaker && (isOwnTalk(line, board) ? "spoken own" : "spoken");
  const bubble = spoken.length > 0 && el("span.bubble", {}, rich(spoken));
  return el("p", { "data-number": number, class: kind }, rich(bubble ? text.slice(0, -4) : text), bubble);
}

// Lines are added one by one, because a screen reader reads out whatever is added.
export function fillLog(log, lines, board) {
  const wanted = new Set(lines.map((line) => `${line.number}`));
  const shown = new Map([...log.children].map((node) => [node.dataset.number, node]));
  const isReplaced = ![...shown.keys()].some((number) => wanted.has(number));
  const follows = isReplaced || log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  log.setAttribute("aria-live", isReplaced && lines.length > 2 ? "off" : "polite");
  for (const [number, node] of shown) if (!wanted.has(number)) node.remove();
  const added = lines.filter((line) => !shown.has(`${line.number}`));
  log.append(...added.map((line) => drawLine(line, board)));
  if (follows || added.some((line) => isOwnTalk(line, board))) log.scrollTop = log.scrollHeight;
}

for (const log of [byId("talk"), byId("private")]) {
  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
}
