// The table's talk, and apart from it what only I may read.

import { byId, el, rich } from "./dom.js";
import { state } from "./state.js";

const PRIVATE_SHOWN = 20;

export function drawLogs(board) {
  const here = state.lines.filter((line) => line.table === board.table);
  const since = here[0]?.number ?? board.number;
  const isPrivate = (line) => line.kind !== "talk" && (line.table ? line.table === board.table : line.number > since);
  fill(byId("talk"), here.filter((line) => line.kind === "talk"));
  fill(byId("private"), state.lines.filter(isPrivate).slice(-PRIVATE_SHOWN));
}

// Lines are added one by one, because a screen reader reads out whatever is added.
function fill(log, lines) {
  const wanted = new Set(lines.map((line) => `${line.number}`));
  const shown = new Map([...log.children].map((node) => [node.dataset.number, node]));
  const isReplaced = ![...shown.keys()].some((number) => wanted.has(number));
  const follows = isReplaced || log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  log.setAttribute("aria-live", isReplaced && lines.length > 2 ? "off" : "polite");
  for (const [number, node] of shown) if (!wanted.has(number)) node.remove();
  for (const { number, text } of lines) {
    if (!shown.has(`${number}`)) log.append(el("p", { "data-number": number }, rich(text)));
  }
  if (follows) log.scrollTop = log.scrollHeight;
}

for (const log of [byId("talk"), byId("private")]) {
  new ResizeObserver(() => (log.scrollTop = log.scrollHeight)).observe(log);
}
