// Sending what the player does.

import { byId, el, words } from "./dom.js";
import { guard } from "./guard.js";
import { currentBoard, go } from "./navigation.js";
import { clearNote, clearTrouble, showNote, showTrouble } from "./notes.js";
import { post } from "./server.js";
import { commandOf, isMine, state, tableOf } from "./state.js";

const SLOW = 6000;
const TABLE_COMES_WITHIN = 60_000;
// The page has a screen of its own for what these buttons would ask for.
const SCREENS = { options: "/options", rules: "/rules", replay: "/replay", stats: "/standings", plan: "/menu", status: "" };
const MAY_OPEN_A_TABLE = /^(new|join|duel|rematch|learn)\b/;

let slowTimer = null; // Set while an answer is awaited.
let lastSent = { input: "", at: -Infinity, command: null };
let awaitedTables = 0;

/** Whether news may be the answer to something that was done in this tab. */
export const hasJustActed = () => slowTimer !== null || performance.now() - lastSent.at < SLOW;

export const lastPressed = () => lastSent.command;

/** Whether a new table is one that this tab has asked for. */
export function takeAwaitedTable() {
  if (!awaitedTables || performance.now() - lastSent.at > TABLE_COMES_WITHIN) return false;
  awaitedTables -= 1;
  return true;
}

export function awaitNoTable() {
  awaitedTables = 0;
}

/** Resolves to whether the input was stored. */
export async function send(input, { mayOpenTable = false, command = null } = {}) {
  // The second half of a double click would only be told that it came too late.
  if (slowTimer !== null && JSON.stringify(input) === lastSent.input) return true;
  lastSent = { input: JSON.stringify(input), at: performance.now(), command };
  awaitedTables = mayOpenTable ? awaitedTables + 1 : 0;
  clearNote();
  stopWaiting();
  const mine = (slowTimer = setTimeout(() => {
    lastSent.input = "";
    showTrouble(words("slow"));
  }, SLOW));
  document.body.classList.add("awaiting");
  const failure = await post(input);
  if (failure === null) return true;
  // If news has come meanwhile, the input most likely got through and only its receipt was lost.
  if (failure === words("not_sent") && slowTimer === null) return true;
  if (slowTimer === mine) stopWaiting();
  awaitNoTable();
  if (failure === words("not_sent")) showTrouble(failure);
  else showNote(failure);
  return false;
}

export function press(button) {
  const [command, board, sheet] = [commandOf(button), state.boards.get(tableOf(button)), byId("sheet")];
  // In a lobby nothing is costly, and two taps on Add computer mean two.
  if (sheet.open || board?.status !== "lobby") guard();
  sheet.close();
  if (board && isMine(board) && Object.hasOwn(SCREENS, command)) return go(board.table + SCREENS[command]);
  if (board) dispatchEvent(new CustomEvent("acted", { detail: board.table }));
  // A button that names no table, such as Send to the table, means the one on show.
  send({ button: button[1], table: currentBoard()?.table }, { mayOpenTable: MAY_OPEN_A_TABLE.test(command), command });
}

export function stopWaiting() {
  clearTimeout(slowTimer);
  slowTimer = null;
  document.body.classList.remove("awaiting");
  clearTrouble();
}

export function buttonFor(button, key = null) {
  const [label, , style, url] = button;
  if (url) return el("a.button", { href: url, rel: "noreferrer", target: "_blank" }, label);
  const attributes = { type: "button", class: style, "data-key": commandOf(button), "aria-keyshortcuts": key };
  const hint = key && el("kbd", { "aria-hidden": "true" }, key);
  return el("button", { ...attributes, onclick: () => press(button) }, label, hint);
}

export const buttonRows = (rows) => rows.map((row) => el("div.row", {}, row.map((button) => buttonFor(button))));
