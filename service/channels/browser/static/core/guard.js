// The one guard for taps and keys: no button takes an input that was meant for something else.
//
// A button ignores an input that repeats the last one within a second, and one at a place or on a key that
// belonged to another control within the last second. That holds for every button, so a new one is safe
// without knowing of this file. A link with no `onclick` ignores only the second half of a double tap, as
// Back undoes it. The first input on Home or an invitation always counts. Two attributes matter:
//
// - `data-repeats` marks a button that sends nothing and may be pressed quickly, such as a stepper's.
// - `data-about` on an ancestor makes a button another one when its subject changes, such as the turn.

import { showNote } from "./notes.js";
import { words } from "./text.js";

const MOMENT = 1050; // A little over the second, as browsers round their clocks.
const SAME_SPOT = 16;
const IGNORED_UNTIL_EXPLAINED = 3; // Whoever goes on tapping keeps the button locked, and must hear why.
const CONTROLS = "button, a[href], input";
/** The screens on which a visit begins. Nothing on them is a move, or is hard to undo. */
const ENTRANCES = "#home, #invitation";

/**
 * A `Layout` is where the controls stood until some time. An `Aim` is a point on the screen, or a shortcut.
 * @typedef {{name: string, box: DOMRect, keys: string[]}} Placed
 * @typedef {{controls: Placed[], until: number}} Layout
 * @typedef {{x: number, y: number} | {key: string}} Aim
 */

/** @type {Placed[]} */
let current = [];
/** @type {Layout[]} */
let earlier = [];
/** The latest input, taken or not. @type {{at: number, name: string, aim: Aim | null}} */
let last = { at: -Infinity, name: "", aim: null };
let [lastKey, lastKeyAt] = ["", -Infinity];
/** Whether the key that is down repeats the one before it. */
let isKeyRepeated = false;
let ignoredInARow = 0;

/** What tells a control from any other, and stays the same when it is drawn anew. @param {Element} control */
function nameOf(control) {
  const own = control.getAttribute("data-key") || control.id || control.textContent;
  return `${control.closest("[data-about]")?.getAttribute("data-about")} ${own}`;
}

/** @param {Element} control */
const keysOf = (control) => control.getAttribute("aria-keyshortcuts")?.split(" ") ?? [];

/** The controls that can be used now. Those that lie on top come last. */
function usableControls() {
  const all = (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS);
  return /** @type {HTMLElement[]} */ ([...all]).filter(
    (control) => !control.closest("[hidden], [inert]") && control.getClientRects().length,
  );
}

function measure() {
  current = usableControls().map((control) => ({
    name: nameOf(control),
    box: control.getBoundingClientRect(),
    keys: keysOf(control),
  }));
}

function noteChange() {
  const now = performance.now();
  earlier = [...earlier.filter(({ until }) => now - until < MOMENT), { controls: current, until: now }];
  measure();
}

/** The name of the control that the aim leads to. @param {Placed[]} controls @param {Aim} aim */
function nameAt(controls, aim) {
  return controls.findLast(({ box, keys }) =>
    "key" in aim
      ? keys.includes(aim.key)
      : box.left <= aim.x && aim.x <= box.right && box.top <= aim.y && aim.y <= box.bottom,
  )?.name;
}

/** @param {Aim} aim @param {Aim | null} other */
function isSameSpot(aim, other) {
  return Boolean(
    other && "x" in aim && "x" in other && Math.hypot(aim.x - other.x, aim.y - other.y) < SAME_SPOT,
  );
}

/**
 * Notes an input, and returns whether the control may take it. One that may not fades for that second.
 * @param {Element} control @param {Aim} aim @param {number} at @param {boolean} isByKey
 */
function admit(control, aim, at, isByKey) {
  const [name, before, present] = [nameOf(control), last, nameAt(current, aim)];
  last = { at, name, aim };
  const acts = control.matches("button") || (control instanceof HTMLAnchorElement && control.onclick);
  const isSoon = at - before.at < MOMENT;
  const isDoubleTap = !isByKey && isSoon && isSameSpot(aim, before.aim);
  if (!acts) return !(isDoubleTap && control.matches("a"));
  if (!before.aim && control.closest(ENTRANCES)) return true;
  const isRepeat = (isSoon && name === before.name) || (isByKey ? isKeyRepeated : isDoubleTap);
  // Time begins when the page is asked for, which the first half of a double tap may have done.
  const hasTakenOver =
    at < MOMENT ||
    earlier.some(
      ({ controls, until }) => at - until < MOMENT && (nameAt(controls, aim) ?? present) !== present,
    );
  const isTaken = !hasTakenOver && (!isRepeat || control.hasAttribute("data-repeats"));
  ignoredInARow = isTaken ? 0 : ignoredInARow + 1;
  if (isTaken) return true;
  if (ignoredInARow % IGNORED_UNTIL_EXPLAINED === 0) showNote(words("tap_once"));
  control.animate({ opacity: [0.4, 0.4, 1] }, MOMENT);
  return false;
}

/** Presses the button that has this shortcut, if there is one. @param {string} key @param {Event} event */
export function pressShortcut(key, event) {
  const control = usableControls().findLast((each) => keysOf(each).includes(key));
  if (control && admit(control, { key }, event.timeStamp, true)) control.click();
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (!event.isTrusted || !(event.target instanceof Element)) return;
  const control = event.target.closest(CONTROLS) ?? event.target;
  // Enter, Space and screen readers click with no pointer.
  const isByKey = event.detail === 0;
  const { x, y, width, height } = control.getBoundingClientRect();
  const aim = isByKey ? { x: x + width / 2, y: y + height / 2 } : { x: event.clientX, y: event.clientY };
  if (!isByKey) lastKey = "";
  const isAdmitted = admit(control, aim, event.timeStamp, isByKey);
  isKeyRepeated = false; // The next click with no pointer may come with no key either.
  if (isAdmitted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {KeyboardEvent} event */
function onKey({ key, repeat, timeStamp }) {
  isKeyRepeated = repeat || (key === lastKey && timeStamp - lastKeyAt < MOMENT);
  [lastKey, lastKeyAt] = [key, timeStamp];
}

export function guardInputs() {
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
  // Whoever has typed since means to send that, however soon.
  addEventListener("input", () => Object.assign(last, { at: -Infinity }), true);
  // The player moves these themselves, and so knows where the controls have gone.
  for (const type of ["scroll", "resize"]) addEventListener(type, measure, true);
  new MutationObserver(noteChange).observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
  });
}
