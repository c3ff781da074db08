// Sending what the player does, and drawing the buttons that do it.

import { beginsWith, commandOf, partsOf } from "./buttons.js";
import { byId, el, keyedButton } from "./dom.js";
import { currentBoard, go } from "./navigation.js";
import { clearNote, clearTrouble, showNote, showTrouble } from "./notes.js";
import { post } from "./server.js";
import { boardOf, isMine } from "./state.js";
import { words } from "./text.js";

const SLOW = 6000;
const TABLE_COMES_WITHIN = 60_000;
/** The commands for which the page has a screen of its own, each with its path after the table's code. */
const SCREEN_OF_COMMAND = new Map(
  Object.entries({
    options: "/options",
    rules: "/rules",
    replay: "/replay",
    review: "/replay/review",
    stats: "/standings",
    plan: "/menu",
    status: "",
  }),
);
const MAY_OPEN_A_TABLE = ["new", "join", "duel", "rematch", "learn"];

/** Set while an answer is awaited. @type {number | null} */
let slowTimer = null;
let lastSent = { input: "", at: -Infinity, command: "", isStored: false, hasNews: false };
let awaitedTables = 0;

/** Whether news may be the answer to something that was done in this tab. */
export const hasJustActed = () => slowTimer !== null || performance.now() - lastSent.at < SLOW;

export const lastPressed = () => lastSent.command;

/** Whether this tab has asked for a new table. If so, that one is no longer awaited. */
export function takeAwaitedTable() {
  if (!awaitedTables || performance.now() - lastSent.at > TABLE_COMES_WITHIN) return false;
  awaitedTables -= 1;
  return true;
}

export function awaitNoTable() {
  awaitedTables = 0;
}

/** Resolves to whether the input was stored. @param {Input} input */
export async function send(input, { mayOpenTable = false, command = "" } = {}) {
  // On a slow line, a second try would only be told that it came too late.
  if (slowTimer !== null && JSON.stringify(input) === lastSent.input) return true;
  lastSent = {
    input: JSON.stringify(input),
    at: performance.now(),
    command,
    isStored: false,
    hasNews: false,
  };
  awaitedTables = mayOpenTable ? awaitedTables + 1 : 0;
  clearNote();
  stopWaiting();
  const ownTimer = setTimeout(() => {
    lastSent.input = "";
    showTrouble(words("slow"));
  }, SLOW);
  slowTimer = ownTimer;
  document.body.classList.add("awaiting");
  const sent = lastSent;
  const failure = await post(input);
  sent.isStored = failure === null;
  if (sent === lastSent && (failure !== null || sent.hasNews)) stopWaiting();
  if (failure === null) return true;
  awaitNoTable();
  showNote(failure, failure === words("not_sent") ? "unsent" : "");
  return false;
}

/** News ends the wait for an answer, but only together with the input's own receipt: it may be anyone's. */
export function noteNews() {
  lastSent.hasNews = true;
  if (lastSent.isStored) stopWaiting();
}

/** @param {Button} button */
export function press(button) {
  const { data, table } = partsOf(button);
  const [command, board] = [commandOf(button), boardOf(table)];
  byId("sheet").close();
  const screen = SCREEN_OF_COMMAND.get(command);
  if (board && isMine(board) && screen !== undefined) return go(board.table + screen);
  dispatchEvent(new CustomEvent("pressed", { detail: button }));
  const mayOpenTable = MAY_OPEN_A_TABLE.some((word) => beginsWith(button, word));
  // A button that names no table, such as Send to the table, means the one on show.
  send({ button: data, table: currentBoard()?.table }, { mayOpenTable, command });
}

function stopWaiting() {
  if (slowTimer !== null) clearTimeout(slowTimer);
  slowTimer = null;
  document.body.classList.remove("awaiting");
  clearTrouble();
}

/** @param {Button} button @param {string} [key] Its shortcut. */
export function buttonFor(button, key) {
  const { label, style, url } = partsOf(button);
  if (url) return el("a.button", { href: url, rel: "noreferrer", target: "_blank" }, label);
  const content = [label, key && el("kbd", { "aria-hidden": "true" }, key)];
  const attributes = { class: style, "aria-keyshortcuts": key };
  return keyedButton(commandOf(button), () => press(button), content, attributes);
}

/** @param {Button[][]} rows */
export const buttonRows = (rows) =>
  rows.map((row) => el("div.row", {}, ...row.map((each) => buttonFor(each))));
