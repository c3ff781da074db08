// The table's news and talk, and apart from them what only I may read.

import { byId, el, rich } from "./dom.js";
import { state } from "./state.js";
import { isOwnTalk } from "./talk.js";

const PRIVATE_SHOWN = 20;

export function drawLogs(board) {
  const here = state.lines.filter((line) => line.table === board.table);
  const since = here[0]?.number ?? board.number;
  const isPrivate = (line) => line.kind !== "talk" && (line.table ? line.table === board.table : line.number > since);
  fill(byId("talk"), here.filter((line) => line.kind === "talk"), board);
  fill(byId("private"), state.lines.filter(isPrivate).slice(-PRIVATE_SHOWN), board);
}

/** Talk is a sign, a name, a colon and the words. A computer player's ends a line of news. */
function drawLine(line, board) {
  const { number, text, speaker } = line;
  const hasTalk = text.length >= 4 && text.at(-1)[1] === "talk";
  const bubble = hasTalk && el("span.bubble", {}, rich([text.at(-3), " ", text.at(-1)]));
  const kind = speaker && (isOwnTalk(line, board) ? "spoken own" : "spoken");
  return el("p", { "data-number": number, class: kind }, rich(hasTalk ? text.slice(0, -4) : text), bubble);
}

// Lines are added one by one, because a screen reader reads out whatever is added.
function fill(log, lines, board) {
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
