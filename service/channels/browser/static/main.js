// Starts the page, and acts on each update from the server.

import { showAnswers } from "./core/answers.js";
import { byId, flatten } from "./core/dom.js";
import { guardInputs } from "./core/guard.js";
import { isMiniApp, reloadPage } from "./core/mini-app.js";
import { currentBoard, go, HOME, here, openFirstPlace, replacePlace, whenMoved } from "./core/navigation.js";
import { clearNote, expireNote } from "./core/notes.js";
import { hasJustActed, noteNews, takeAwaitedTable } from "./core/sending.js";
import { post } from "./core/server.js";
import { absorb, isMine, state } from "./core/state.js";
import { listen } from "./core/stream.js";
import { words } from "./core/text.js";
import { notify } from "./screens/attention.js";
import { render } from "./screens/render.js";
import { followTelegram, wayToChat } from "./screens/telegram.js";
import { followToday } from "./screens/today.js";
import { witness } from "./screens/witness.js";
import { noteService } from "./table/clock.js";
import { listenForKeys } from "./table/keys.js";
import { keepClaimClear } from "./table/notice-room.js";
import { noteBoards } from "./table/playback.js";
import { followUpTalk } from "./table/talk.js";

const GRACE = 1000; // A stream that is back within this time was not worth a warning.

/** The timer for the warning that the stream is down. @type {number | null} */
let warning = null;

/** @param {Server.Update} update */
function onUpdate(update) {
  const isFirst = state.latest === null;
  const [language, wasAtTable, wasAsked] = [state.profile.language, Boolean(currentBoard()), hasJustActed()];
  noteService(!update.is_stalled);
  const news = absorb(update);
  if (update.is_whole || update.boards.length) {
    witness(state.boards);
    noteBoards();
  }
  // The page's own words come with the page.
  if (!isFirst && state.profile.language !== language) return reloadPage(state.profile.language);
  if (isFirst) openFirstPlace();
  if (news.lines.length || news.boards.length) noteNews();
  if (wasAtTable && !currentBoard()) replacePlace(HOME);
  showAnswers(news.lines, wasAsked, isFirst);
  news.boards.forEach(onBoard);
  if (wasAsked) followToday(news.lines);
  render();
  for (const line of news.lines) {
    if (line.kind === "turn" && line.table) notify(line.table);
    followUpTalk(line);
  }
}

/**
 * Opens a table that I asked for. Any other, such as a friend's rematch, is only offered.
 * @param {{board: Board, old: Board | undefined}} change
 */
function onBoard({ board, old }) {
  const hasSatDown = board.me !== null && old?.is_booked;
  const isNew = isMine(board) && !(old && isMine(old)) && !(board.status === "lobby" && board.is_booked);
  if ((isNew || hasSatDown) && takeAwaitedTable()) {
    // Back must not lead to an invitation that has been taken up.
    if (here().code === board.table || here().screen === "invitation") replacePlace(board.table);
    else go(board.table);
  }
  /** @param {Board | undefined} each */
  const gist = (each) =>
    JSON.stringify([each?.turn, each?.picks.length, each?.status, each?.seats.length, each?.rules]);
  if (board.table === here().code && gist(old) !== gist(board)) expireNote();
}

/** @param {import("./core/stream.js").StreamState} connection @param {string} [reason] */
function onState(connection, reason) {
  const banner = byId("connection");
  if (connection === "online" || connection === "refused") {
    if (warning !== null) clearTimeout(warning);
    warning = null;
    banner.replaceChildren(...flatten(reason && [reason, wayToChat()]));
  } else {
    noteService(false);
    warning ??= setTimeout(() => banner.replaceChildren(words(connection)), GRACE);
  }
}

whenMoved(() => {
  if (state.latest === null) return;
  clearNote();
  render();
});
addEventListener("redraw", render);
guardInputs();
listenForKeys();
keepClaimClear();
followTelegram();
listen(onUpdate, onState);
// Any input links the Mini App to its player, whose tables are then sent to it. An empty one gets no answer.
if (isMiniApp) post({});
