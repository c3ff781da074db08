// The box for typed commands, with the latest answers above it.

import { byId } from "./dom.js";
import { fillLog } from "./logs.js";
import { currentBoard } from "./navigation.js";
import { sendWithName } from "./newcomer.js";
import { state } from "./state.js";

const ANSWERS_SHOWN = 20;

/** What may hold my dice, or a claim that I may hear only once, is never kept on the screen. */
export function drawCommands(board) {
  const isHere = (line) => !line.table || line.table === board?.table;
  const answers = state.lines.filter((line) => (line.kind === "answer" || line.is_alert) && !line.is_secret && isHere(line));
  fillLog(byId("private"), answers.slice(-ANSWERS_SHOWN), board);
}

byId("command").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("text");
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  if (!(await sendWithName({ text, table: currentBoard()?.table }))) box.value ||= text;
};
