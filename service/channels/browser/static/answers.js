// Showing the server's answers and questions, wherever the player is looking.

import { awaitNoTable, buttonRows, lastPressed } from "./asking.js";
import { el, plain, rich, words } from "./dom.js";
import { covered } from "./hand.js";
import { currentBoard } from "./navigation.js";
import { clearNote, showNote, showSheet } from "./notes.js";
import { qrCode } from "./share.js";
import { commandOf, serverTime, state } from "./state.js";

const LONGEST_NOTE = 200;
const LINK_QUESTION_HOLDS = 10 * 60 * 1000;

export function showAnswers(lines, wasAsked, isFirst) {
  const board = currentBoard();
  for (const line of isFirst ? openQuestions() : lines) {
    // In a lobby the news is mostly answers, such as why the game cannot begin yet.
    const isLobbyNews = line.kind === "talk" && !line.speaker && board?.status === "lobby";
    if (line.is_prompt || !(line.kind === "answer" || isLobbyNews)) continue;
    const isForAnyTab = !line.table && !line.is_secret;
    if (isForAnyTab && wasAsked) awaitNoTable();
    if (isForAnyTab || (wasAsked && [null, board?.table].includes(line.table))) showAnswer(line);
  }
}

/** Another device may have asked to be linked while this page was closed. */
function openQuestions() {
  const last = state.lines.findLast((line) => !line.table);
  const isOpen = last?.buttons.flat().some((button) => commandOf(button).startsWith("link yes"));
  return isOpen && serverTime() - last.number < LINK_QUESTION_HOLDS ? [last] : [];
}

export function showAnswer(line) {
  const { text, buttons, qr } = line;
  // A claim that is heard once is no secret from a neighbour, and must not be missed.
  if (line.is_secret && covered.isOn && lastPressed() !== "listen") {
    const onclick = () => showAnswer({ ...line, is_secret: false });
    return showNote(el("button.plain", { type: "button", "data-key": "uncover", onclick }, words("covered_answer")));
  }
  const content = [el("p", {}, rich(text)), qr && qrCode(qr), buttonRows(buttons)];
  clearNote();
  if (qr || buttons.flat().length > 1 || plain(text).length > LONGEST_NOTE) showSheet(content);
  else showNote(content);
}
