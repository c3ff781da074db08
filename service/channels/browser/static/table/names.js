// Names in little room. Where several begin alike, the part that tells them apart is never what is cut.

import { el } from "../core/dom.js";

const ALWAYS_SHOWN = 3;
const MARK_LENGTH = 4;

const segmenter = new Intl.Segmenter();

/** @param {string} name */
export const lettersOf = (name) => [...segmenter.segment(name)].map(({ segment }) => segment);

/**
 * A seat's name in three parts: its beginning, the letters that tell it from the name most like it, and the
 * rest.
 * @param {string[]} names @param {number} seat
 */
function split(names, seat) {
  const letters = lettersOf(names[seat]);
  const shared = names.map((name, other) => {
    const theirs = lettersOf(name);
    const parts = letters.findIndex((letter, n) => letter !== theirs[n]);
    return other === seat ? 0 : parts < 0 ? letters.length : parts;
  });
  const parts = Math.max(...shared);
  if (parts < ALWAYS_SHOWN) return [names[seat], "", ""];
  const start = Math.max(ALWAYS_SHOWN, Math.min(parts - 1, letters.length - MARK_LENGTH));
  const wordStart = letters.findLastIndex((letter, n) => n < parts && /[ -]/.test(letter)) + 1;
  const from = wordStart >= ALWAYS_SHOWN && parts - wordStart < MARK_LENGTH ? wordStart : start;
  return [
    letters.slice(0, from),
    letters.slice(from, from + MARK_LENGTH),
    letters.slice(from + MARK_LENGTH),
  ].map((part) => part.join(""));
}

/**
 * A seat's name, in parts that the style sheet can cut.
 * @param {Board} board @param {number} seat
 */
export function shortName({ seats }, seat) {
  const names = seats.map(({ name }) => name);
  /** @param {string[]} parts */
  const gist = ([head, mark]) => lettersOf(head).slice(0, ALWAYS_SHOWN).join("") + mark;
  const [head, mark, rest] = split(names, seat);
  const isStillAlike = names.some(
    (_, other) => other !== seat && gist(split(names, other)) === gist([head, mark]),
  );
  const pieces = [
    el("span.head", {}, head),
    mark && el("span.mark", {}, mark),
    rest && el("span.rest", {}, rest),
  ];
  return el("bdi.name", { title: names[seat], "data-number": isStillAlike && seat + 1 }, pieces);
}
