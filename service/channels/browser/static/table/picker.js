// Choosing a claim or a bid among the board's picks, which come in rows from low to high. Nothing is sent
// until the choice is placed.

import { partsOf } from "../core/buttons.js";
import { byId, draw, el, keyedButton, speak } from "../core/dom.js";
import { showNote } from "../core/notes.js";
import { buttonFor } from "../core/sending.js";
import { covered } from "../core/storage.js";
import { die, words } from "../core/text.js";

const FACES = [1, 2, 3, 4, 5, 6];
const ACE = 1;

/** @type {Server.PickRow[]} */
let rows = [];
/** @type {{ranks: string[], standing: number}} */
let ladder = { ranks: [], standing: -1 };
let offered = "";
let row = 0;
/** The row that is chosen at first. Any rows below it hold only aces. */
let firstRow = 0;
let hasExplainedAces = false;
/** @type {Server.Pick | undefined} */
let chosen;

/** @param {Board} board */
export function drawPicker(board) {
  rows = board.picks;
  ladder = ladderOf(board);
  // Covering the dice also takes back a choice that would give them away.
  if (offered !== JSON.stringify([rows, covered.isOn])) {
    offered = JSON.stringify([rows, covered.isOn]);
    [firstRow, chosen] = preset(board);
    row = firstRow;
  }
  drawChoices();
}

/**
 * The row and the pick to begin with: my own roll, or else the lowest. Aces that need no more dice than the
 * standing bid are passed over, as such a bid does not look like a raise.
 * @param {Board} board @returns {[number, Server.Pick | undefined]}
 */
function preset({ claims }) {
  const { label, picks = [] } = rows[0] ?? {};
  /** @param {Server.Pick} pick */
  const isPlain = (pick) => pick.face !== ACE;
  const plainRow = rows.findIndex((each) => each.picks.some(isPlain));
  if (label && Number(label) <= (claims.at(-1)?.times ?? 0) && plainRow >= 0)
    return [plainRow, rows[plainRow].picks.find(isPlain)];
  return [0, picks.find((pick) => pick.is_held && !covered.isOn) ?? picks[0]];
}

/**
 * The game's ranking while I am on turn, and the standing claim's place in it. Only the top rank has a name
 * in place of its dice.
 * @param {Board} board
 */
function ladderOf({ is_my_turn: isMyTurn, ranks = [], claims }) {
  const place = ranks.indexOf(claims.at(-1)?.dice.join("") ?? "");
  return {
    ranks: isMyTurn ? ranks : [],
    standing: !claims.length ? -1 : place < 0 ? ranks.length - 1 : place,
  };
}

/**
 * The pick with that label in the row with that number.
 * @param {number} number @param {string} label
 */
const withLabel = (number, label) => rows[number]?.picks.find((pick) => pick.label === label);

/** @param {number} number @param {Server.Pick | undefined} pick */
function choose(number, pick) {
  if (!pick) return;
  [row, chosen] = [number, pick];
  drawChoices();
  speak(partsOf(pick.button).label);
  if (row >= firstRow || hasExplainedAces) return;
  hasExplainedAces = true;
  showNote(words("fewer_aces"));
}

/** @param {number} by */
export function stepRow(by) {
  const next = row + by;
  if (chosen && rows[next]) choose(next, withLabel(next, chosen.label) ?? rows[next].picks[0]);
}

/** @param {number} by */
export function stepPick(by) {
  if (!chosen) return;
  const { picks } = rows[row];
  const position = picks.findIndex((pick) => pick.label === chosen?.label);
  choose(row, picks.at((position + by) % picks.length));
}

function drawChoices() {
  draw(byId("picker"), [offered, ladder, row, chosen?.label], () => {
    if (!chosen) return ladder.ranks.length > 0 && drawLadder();
    const labels = ladder.ranks.length ? ladder.ranks : rows[row].picks.map((pick) => pick.label);
    const choices = chosen.face ? FACES.map(faceButton) : labels.map(rankButton);
    const group = el(
      "div",
      { class: chosen.face ? "faces" : "ranks", role: "group", "aria-label": words("choices") },
      choices,
    );
    return [rows[row].label && stepper(), group];
  });
  draw(byId("place"), chosen?.button ?? null, () => {
    const confirm = chosen && buttonFor(chosen.button, "E");
    if (confirm) confirm.dataset.key = "place";
    return confirm;
  });
}

function drawLadder() {
  const { ranks, standing } = ladder;
  const steps = ranks.map((label, n) =>
    el("li", { class: n < standing && "below", "aria-current": n === standing && "true" }, label),
  );
  return el("ol.ladder", { "aria-label": words("ranking"), title: words("ranking") }, steps);
}

function stepper() {
  /** @param {number} by @param {string} sign @param {Server.Word} label */
  const step = (by, sign, label) =>
    keyedButton(label, () => stepRow(by), sign, {
      "data-repeats": true,
      "aria-label": words(label),
      "aria-disabled": `${!rows[row + by]}`,
    });
  const quantity = el("span", {}, `${rows[row].label}×`);
  return el("div.stepper", {}, step(-1, "−", "fewer"), quantity, step(1, "+", "more"));
}

/**
 * The button for the pick with that label in the row with that number. It is disabled if there is none.
 * @param {number} number @param {string} label @param {Content} content @param {Attributes} attributes
 */
function pickButton(number, label, content, attributes) {
  const pick = withLabel(number, label);
  const state = { "data-repeats": true, "aria-pressed": `${label === chosen?.label}`, disabled: !pick };
  return keyedButton(label, () => choose(number, pick), content, { ...state, ...attributes });
}

/** A rank that is too low keeps its place, so that the whole ranking is in view. @param {string} label */
function rankButton(label) {
  const isHeld = withLabel(row, label)?.is_held;
  const name = isHeld && !covered.isOn && `${label}, ${words("held")}`;
  return pickButton(row, label, label, { class: isHeld && "is-held", "aria-label": name });
}

/**
 * A face that this row does not offer leads to the next row that does. From the first row, aces lead down to
 * their lowest bid.
 * @param {number} face
 */
function faceButton(face) {
  const label = `${face}`;
  const number = rows.findIndex((_, n) => (n >= row || row === firstRow) && withLabel(n, label));
  return pickButton(number, label, die(face), { "aria-label": label });
}
