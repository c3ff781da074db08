// The box for typed commands, with the latest answers above it.

import { byId, whenSubmitted } from "../core/dom.js";
import { fillLog } from "../core/logs.js";
import { sendWithName } from "../core/name-box.js";
import { currentBoard } from "../core/navigation.js";
import { state } from "../core/state.js";

const ANSWERS_SHOWN = 20;

/**
 * Draws the latest answers, but none that may hold my dice or a claim that I may hear only once.
 * @param {Board | undefined} board
 */
export function drawCommands(board) {
  /** @param {Line} line */
  const isHere = (line) => !line.table || line.table === board?.table;
  const answers = state.lines.filter(
    (line) => (line.kind === "answer" || line.is_alert) && !line.is_secret && isHere(line),
  );
  fillLog(byId("private"), answers.slice(-ANSWERS_SHOWN), board);
}

whenSubmitted(byId("command"), async () => {
  const box = byId("text");
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  if (!(await sendWithName({ text, table: currentBoard()?.table }))) box.value ||= text;
});
