// Which table is on show, and what to do with news. The address's fragment names the table.

import { clearNote, expireNote, hasJustActed, send, settle, showAnswer } from "./asking.js";
import { drawAttention, notify } from "./attention.js";
import { noteService } from "./clock.js";
import { drawControls } from "./controls.js";
import { drawCups } from "./cups.js";
import { byId, draw, el, words } from "./dom.js";
import { drawHand } from "./hand.js";
import { drawHome, dropInvitation, forgetSteps, invitedTo, setUpLobby, showName, takeName } from "./home.js";
import { listenForKeys } from "./keys.js";
import { drawLogs } from "./logs.js";
import { keepMovesInView } from "./scrolling.js";
import { listen } from "./server.js";
import { drawStage } from "./stage.js";
import { absorb, hasSeenResult, isMine, markResultSeen, myTables, state } from "./state.js";
import { drawTalk, followUpTalk } from "./talk.js";
import { witness } from "./witness.js";

const HOME = "new";
const GRACE = 1000; // A stream that is back within this time was not worth a warning.

let onShow = null;
let warning = null;

function currentBoard() {
  const board = state.boards.get(location.hash.slice(1));
  return board && isMine(board) ? board : null;
}

function goTo(place) {
  dropInvitation();
  history.replaceState(null, "", `/#${place}`);
}

function render() {
  const board = currentBoard();
  keepMovesInView(board, () => drawView(board));
}

function drawView(board) {
  if (board?.status === "finished" && !document.hidden) markResultSeen(board);
  const tables = myTables(board);
  byId("home").hidden = Boolean(board);
  byId("table").hidden = byId("new").hidden = !board;
  drawTabs(tables, board);
  drawAttention(tables, board);
  if (board) {
    Object.assign(byId("table").dataset, { status: board.status, code: board.table });
    for (const drawPart of [drawStage, drawCups, drawHand, drawControls, drawTalk, drawLogs]) drawPart(board);
  } else {
    drawHome();
  }
  if ((board?.table ?? HOME) !== onShow) enterView(board);
}

function enterView(board) {
  byId(board ? "mine" : "home-command").append(byId("command"));
  clearNote();
  scrollTo(0, 0);
  if (onShow) byId(board ? "title" : "headline").focus({ preventScroll: true });
  onShow = board?.table ?? HOME;
}

function drawTabs(tables, current) {
  const tabs = tables
    .map(({ table, title, status, is_my_turn: waits }) => ({ table, title, waits, isOver: status === "finished" }))
    .sort((a, b) => a.isOver - b.isOver || a.table.localeCompare(b.table));
  draw(byId("tabs"), [tabs, current?.table], () =>
    tabs.map(({ table, title, waits, isOver }) =>
      el(
        "a",
        { href: `#${table}`, "data-key": table, class: waits ? "waits" : isOver && "over", "aria-current": table === current?.table && "page" },
        el("span", {}, title),
        " ",
        el("b", {}, table),
        waits && el("i.unseen", {}, words("your_turn")),
      ),
    ),
  );
}

function onUpdate(update) {
  const isFirst = state.latest === null;
  const { language, name } = state.profile;
  noteService(!update.is_stalled, state.latest);
  const news = absorb(update);
  if (update.is_whole || update.boards.length) witness(state.boards);
  if (!isFirst && state.profile.language !== language) return reloadWith(news.lines.findLast((line) => !line.table));
  if (update.profile) showName(name);
  const carriedAnswer = isFirst && takeCarriedAnswer();
  if (isFirst) chooseFirstView();
  const wasAsked = hasJustActed();
  if (news.lines.length || news.boards.length) settle();
  for (const { board, old } of news.boards) {
    if (isMine(board) && !(old && isMine(old))) arriveAt(board, wasAsked);
    if (board.table === onShow && (old?.turn !== board.turn || old?.status !== board.status)) expireNote();
  }
  render();
  for (const line of news.lines) {
    if (line.kind === "turn") notify(line.table);
    followUpTalk(line);
    // In a lobby the news is mostly answers, such as why the game cannot begin yet.
    const isAnswer = line.kind === "answer" || (line.kind === "talk" && !line.speaker && currentBoard()?.status === "lobby");
    if (wasAsked && isAnswer && [null, onShow].includes(line.table)) showAnswer(line);
  }
  if (carriedAnswer) showAnswer(carriedAnswer);
}

/** The page's own words come with the page, so a new language needs a reload. It must not swallow the answer. */
function reloadWith(answer) {
  history.replaceState({ answer: hasJustActed() && answer }, "");
  location.reload();
}

function takeCarriedAnswer() {
  const answer = history.state?.answer;
  history.replaceState(null, "");
  return answer;
}

function chooseFirstView() {
  const invited = state.boards.get(invitedTo());
  const pressing = myTables().find((board) => board.status !== "finished" || !hasSeenResult(board));
  if (invited && isMine(invited)) goTo(invited.table);
  else if (!invitedTo() && location.hash !== `#${HOME}` && !currentBoard()) goTo(pressing?.table ?? HOME);
}

/** A table that I opened or joined, or a rematch. Only a game in progress is not left for it unasked. */
function arriveAt(board, wasAsked) {
  if (wasAsked || currentBoard()?.status !== "playing") goTo(board.table);
  setUpLobby(board);
}

function onState(connection) {
  const banner = byId("connection");
  if (connection === "online") {
    clearTimeout(warning);
    warning = null;
    banner.textContent = "";
  } else {
    noteService(false);
    warning ??= setTimeout(() => {
      banner.textContent = words(connection);
      render();
    }, GRACE);
  }
}

byId("command").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("text");
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  forgetSteps();
  const board = currentBoard();
  const input = { text, table: board?.table, name: board ? "" : takeName() };
  if (!(await send(input, byId("command").parentElement))) box.value ||= text;
};

addEventListener("hashchange", () => {
  dropInvitation();
  render();
});
listenForKeys(currentBoard);
listen(onUpdate, onState);
