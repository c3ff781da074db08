// Showing the server's answers and questions, wherever the player is looking.

import { beginsWith, partsOf } from "./buttons.js";
import { el, keyedButton } from "./dom.js";
import { currentBoard } from "./navigation.js";
import { clearNote, showNote, showSheet } from "./notes.js";
import { qrCode } from "./qr-code.js";
import { awaitNoTable, buttonRows, lastPressed } from "./sending.js";
import { serverTime, state } from "./state.js";
import { covered, rememberedList } from "./storage.js";
import { plain, rich, words } from "./text.js";

const LONGEST_NOTE = 200;
const LINK_QUESTION_HOLDS = 10 * 60 * 1000;
const SHOWN_AGAIN_WITHIN = 20_000;

const answeredLinks = rememberedList("answered-links");

/**
 * Shows those of the new lines that answer this tab. `wasAsked` says that it has just acted, and `isFirst`
 * that the page has just opened.
 * @param {Line[]} lines @param {boolean} wasAsked @param {boolean} isFirst
 */
export function showAnswers(lines, wasAsked, isFirst) {
  const board = currentBoard();
  for (const line of isFirst ? missedAnswers() : lines) {
    // In a lobby the news is mostly answers, such as why the game cannot begin yet.
    const isLobbyNews = line.kind === "talk" && !line.speaker && board?.status === "lobby";
    if (line.is_prompt || !(line.kind === "answer" || isLobbyNews)) continue;
    const isForAnyTab = !line.table && !line.is_secret;
    if (isForAnyTab && wasAsked) awaitNoTable();
    if (isForAnyTab || ((wasAsked || isFirst) && [null, board?.table].includes(line.table))) showAnswer(line);
  }
}

/** The question whether to link another device, while it holds and I have not answered it here. */
export function openLinkQuestion() {
  const last = state.lines.findLast((line) =>
    line.buttons.flat().some((each) => beginsWith(each, "link", "yes")),
  );
  return last && serverTime() - last.number < LINK_QUESTION_HOLDS && !answeredLinks.has(last.number)
    ? last
    : null;
}

/** What a page that has just opened must still show: a reload may have cut an answer short. */
function missedAnswers() {
  const last = state.lines.findLast((line) => line.kind === "answer" && !line.is_prompt);
  if (!last) return [];
  const isFresh = !last.buttons.length && serverTime() - last.number < SHOWN_AGAIN_WITHIN;
  return isFresh || last === openLinkQuestion() ? [last] : [];
}

/** @param {Line} line */
function showAnswer(line) {
  const { text, buttons, qr } = line;
  // A claim that is heard once is no secret from a neighbour, and must not be missed.
  if (line.is_secret && covered.isOn && lastPressed() !== "listen") {
    const onclick = () => showAnswer({ ...line, is_secret: false });
    return showNote(keyedButton("uncover", onclick, words("covered_answer"), { class: "plain" }));
  }
  const content = [el("p", {}, rich(text)), qr && qrCode(qr), buttonRows(buttons)];
  clearNote();
  if (qr || buttons.flat().length > 1 || plain(text).length > LONGEST_NOTE) showSheet(content);
  else showNote(content);
}

addEventListener("pressed", ({ detail: button }) => {
  const question = openLinkQuestion();
  if (question?.buttons.flat().some((each) => partsOf(each).data === partsOf(button).data))
    answeredLinks.set([question.number]);
});
