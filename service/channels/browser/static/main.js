// What to do with the server's news.

import { isOffered } from "./alerts.js";
import { showAnswer, showAnswers } from "./answers.js";
import { hasJustActed, stopWaiting, takeAwaitedTable } from "./asking.js";
import { notify } from "./attention.js";
import { noteService } from "./clock.js";
import { byId, words } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { isMiniApp, reloadPage } from "./miniapp.js";
import { HOME, currentBoard, go, here, openFirstPlace, replacePlace, whenMoved } from "./navigation.js";
import { clearNote, expireNote } from "./notes.js";
import { keepClaimClear } from "./notice-room.js";
import { noteBoards } from "./playback.js";
import { render } from "./screens.js";
import { post } from "./server.js";
import { absorb, isMine, state } from "./state.js";
import { listen } from "./stream.js";
import { followUpTalk } from "./talk.js";
import { witness } from "./witness.js";

const GRACE = 1000; // A stream that is back within this time was not worth a warning.

let warning = null;

function onUpdate(update) {
  const isFirst = state.latest === null;
  const [language, wasAtTable, wasAsked] = [state.profile.language, Boolean(currentBoard()), hasJustActed()];
  noteService(!update.is_stalled, state.latest);
  const news = absorb(update);
  if (update.is_whole || update.boards.length) {
    witness(state.boards);
    noteBoards();
  }
  if (!isFirst && state.profile.language !== language) return reloadWith(news.lines.findLast((line) => !line.table));
  const carriedAnswer = isFirst && history.state?.answer;
  if (isFirst) openFirstPlace();
  if (news.lines.length || news.boards.length) stopWaiting();
  if (wasAtTable && !currentBoard()) replacePlace(HOME);
  showAnswers(news.lines, wasAsked, isFirst);
  news.boards.forEach(onBoard);
  render();
  for (const line of news.lines) {
    if (line.kind === "turn") notify(line.table);
    followUpTalk(line);
  }
  if (carriedAnswer) showAnswer(carriedAnswer);
}

/** A table that I asked for is opened. Any other, such as a friend's rematch, is only offered. */
function onBoard({ board, old }) {
  if (isMine(board) && !(old && isMine(old)) && !isOffered(board.table) && takeAwaitedTable()) {
    // Back must not lead to an invitation that has been taken up.
    if (here().code === board.table || here().screen === "invitation") replacePlace(board.table);
    else go(board.table);
  }
  const gist = (each) => JSON.stringify([each?.turn, each?.status, each?.seats.length, each?.rules]);
  if (board.table === here().code && gist(old) !== gist(board)) expireNote();
}

/** The page's own words come with the page, so a new language needs a reload. It must not swallow the answer. */
function reloadWith(answer) {
  history.replaceState({ ...history.state, answer: hasJustActed() && answer }, "");
  reloadPage(state.profile.language);
}

function onState(connection, reason) {
  const banner = byId("connection");
  if (connection === "online" || reason) {
    clearTimeout(warning);
    warning = null;
    banner.textContent = reason ?? "";
  } else {
    noteService(false);
    warning ??= setTimeout(() => (banner.textContent = words(connection)), GRACE);
  }
}

whenMoved(() => {
  if (state.latest === null) return;
  clearNote();
  render();
});
addEventListener("redraw", render);
listenForKeys();
keepClaimClear();
listen(onUpdate, onState);
// Any input links the Mini App to its player, whose tables are then sent to it. An empty one gets no answer.
if (isMiniApp) post({});
