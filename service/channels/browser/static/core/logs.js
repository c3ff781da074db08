// A list of lines that grows at its end.

import { byId, el } from "./dom.js";
import { seatAt, state } from "./state.js";
import { bold, rich } from "./text.js";

/**
 * Whether I said it. A latecomer has no seat, and talks under their own name.
 * @param {Line} line @param {Board | undefined} board
 */
export const isOwnTalk = (line, board) =>
  Boolean(line.speaker) && line.speaker === ((board && seatAt(board, board.me)?.name) ?? state.profile.name);

/** @param {Server.Bubble} bubble */
export const bubbleContent = ({ name, words }) => [bold(name), " ", el("bdi", {}, words)];

/** @param {Line} line @param {Board | undefined} board */
function drawLine(line, board) {
  const { number, text, speaker, bubble } = line;
  const kind = speaker && (isOwnTalk(line, board) ? "spoken own" : "spoken");
  const content = bubble ? el("span.bubble", {}, bubbleContent(bubble)) : rich(text);
  return el("p", { "data-number": number, class: kind }, content);
}

/**
 * Adds only the lines that are new, because a screen reader reads out whatever is added.
 * @param {HTMLElement} log @param {Line[]} lines @param {Board | undefined} board
 */
export function fillLog(log, lines, board) {
  const wanted = new Set(lines.map((line) => `${line.number}`));
  const shown = new Map([...log.children].map((node) => [node.getAttribute("data-number") ?? "", node]));
  const isReplaced = ![...shown.keys()].some((number) => wanted.has(number));
  const follows = isReplaced || log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  log.setAttribute("aria-live", isReplaced && lines.length > 2 ? "off" : "polite");
  for (const [number, node] of shown) if (!wanted.has(number)) node.remove();
  const added = lines.filter((line) => !shown.has(`${line.number}`));
  log.append(...added.map((line) => drawLine(line, board)));
  if (follows || added.some((line) => isOwnTalk(line, board))) scrollToEnd(log);
}

/** @param {HTMLElement} log */
function scrollToEnd(log) {
  log.scrollTop = log.scrollHeight;
}

for (const log of [byId("talk"), byId("private")]) {
  new ResizeObserver(() => scrollToEnd(log)).observe(log);
}
