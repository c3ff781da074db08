// Choosing among the board's picks: rows from low to high, each with its own choices. Nothing is sent until placed.

import { buttonFor, press } from "./asking.js";
import { byId, die, draw, el, speak, words } from "./dom.js";
import { covered } from "./hand.js";

const FACES = [1, 2, 3, 4, 5, 6];

let rows = [];
let offered = "";
let row = 0;
let chosen = null;

export function drawPicker(board) {
  rows = board.picks;
  if (offered !== JSON.stringify(rows)) {
    offered = JSON.stringify(rows);
    row = 0;
    chosen = rows[0]?.picks.find((pick) => pick.is_held && !covered.isOn) ?? rows[0]?.picks[0];
  }
  redraw();
}

const withLabel = (number, label) => rows[number].picks.find((pick) => pick.label === label);

function choose(number, pick) {
  [row, chosen] = [number, pick];
  redraw();
  speak(chosen.button[0]);
}

export function stepRow(by) {
  const next = row + by;
  if (rows[next]) choose(next, withLabel(next, chosen.label) ?? rows[next].picks[0]);
}

export function stepPick(by) {
  if (!chosen) return;
  const { picks } = rows[row];
  const position = picks.findIndex((pick) => pick.label === chosen.label);
  choose(row, picks.at((position + by) % picks.length));
}

export function place() {
  if (chosen) press(chosen.button);
}

function redraw() {
  draw(byId("picker"), [offered, row, chosen?.label], () => {
    if (!chosen) return null;
    const choices = chosen.face ? FACES.map(faceButton) : rows[row].picks.map(rankButton);
    const group = el("div", { class: chosen.face ? "faces" : "ranks", role: "group", "aria-label": words("choices") }, choices);
    const confirm = buttonFor(chosen.button, "E");
    confirm.dataset.key = "place";
    return [rows[row].label && stepper(), group, confirm];
  });
}

function stepper() {
  const step = (by, sign, label) =>
    el("button", { type: "button", "data-key": label, "aria-label": words(label), "aria-disabled": `${!rows[row + by]}`, onclick: () => stepRow(by) }, sign);
  return el("div.stepper", {}, step(-1, "−", "fewer"), el("span", {}, `${rows[row].label} ×`), step(1, "+", "more"));
}

function choice(label, attributes, content) {
  return el("button", { type: "button", "data-key": label, "aria-pressed": `${label === chosen.label}`, ...attributes }, content);
}

function rankButton(pick) {
  const name = pick.is_held && `${pick.label}, ${words("held")}`;
  return choice(pick.label, { class: pick.is_held && "is-held", "aria-label": name, onclick: () => choose(row, pick) }, pick.label);
}

// A face that this row does not offer leads to the next row that does.
function faceButton(face) {
  const label = `${face}`;
  const number = rows.findIndex((_, n) => n >= row && withLabel(n, label));
  const onclick = () => choose(number, withLabel(number, label));
  return choice(label, { class: number !== row && "dearer", "aria-label": label, disabled: number < 0, onclick }, die(face));
}
