// The page's own words, and drawing the server's rich text with the dice and cups in it.

import { el } from "./dom.js";

/** @type {Record<Server.Word, string>} */
const WORDS = JSON.parse(document.body.dataset.words ?? "");
const HASH_LENGTH = 64;
const LONG_NAME = 16;

/** @param {string} template @param {Blanks} blanks */
export const fillIn = (template, blanks) => template.replace(/\{(\w+)\}/g, (_, name) => `${blanks[name]}`);

/** One of the page's words in words.py. @param {Server.Word} key @param {Blanks} blanks */
export const words = (key, blanks = {}) => fillIn(WORDS[key], blanks);

/** @param {number} face */
export function die(face, kind = "") {
  return el("span.die", { "data-face": face, class: kind, "aria-hidden": "true" });
}

/** @param {number[]} faces @param {(position: number) => string} kindOf */
export function dice(faces, kindOf = () => "") {
  const drawn = faces.map((face, n) => die(face, kindOf(n)));
  return el("span.dice", { role: "img", "aria-label": faces.join(" ") }, drawn);
}

/** @param {{colour: string, name: string}} cup */
export function cupLabel({ colour, name }) {
  return el("b.cup-label", { "data-colour": colour }, name);
}

/** Bold text, after the dice that it stands for. @param {string} text @param {number[]} faces */
export function bold(text, faces = []) {
  const pips = faces.map((face) => die(face, "inline"));
  return el("b", {}, pips, el("bdi", { class: text.length > LONG_NAME && "long" }, text));
}

/** @param {RichText} text */
export function rich(text) {
  return text.map((piece, n) => {
    if (typeof piece !== "string") return drawSpan(piece);
    // A cup's label also takes the place of the sign before its name, and of a colon after it.
    return isCup(text[n + 1]) || (piece === ":" && isCup(text[n - 1])) ? "" : piece;
  });
}

/** @param {RichText} text */
export function plain(text) {
  return text.map((piece) => (typeof piece === "string" ? piece : piece[0])).join("");
}

/** The text, parted at its line breaks. @param {RichText} text */
export function linesOf(text) {
  /** @type {Array<RichText[number][]>} */
  const found = [[]];
  for (const piece of text) {
    const [first, ...rest] = typeof piece === "string" ? piece.split("\n") : [piece];
    found.at(-1)?.push(first);
    found.push(...rest.map((each) => [each]));
  }
  return found;
}

/** What is drawn in a bold span's place: see `Span.ref`. @param {Server.Span} span */
const pictureOf = ([, style, ref]) => (style === "bold" ? ref.split(":") : []);

/** @param {string | Server.Span | undefined} piece */
const isCup = (piece) => Array.isArray(piece) && pictureOf(piece)[0] === "cup";

/** @param {Server.Span} span */
function drawSpan(span) {
  const [text, style, ref] = span;
  const [picture, value, label] = pictureOf(span);
  if (picture === "cup") return cupLabel({ colour: value, name: text });
  if (picture === "dice") return bold(label, [...value].map(Number));
  if (style === "talk") return el("bdi", {}, text);
  if (style === "link") return drawLink(text, ref);
  if (style === "code") return el("code", { class: text.length === HASH_LENGTH && "hash" }, text);
  return style === "time" ? text : bold(text);
}

/** @param {string} text @param {string} url */
function drawLink(text, url) {
  // Without a public address, the server does not know the name by which this browser reaches it.
  const proof = url.match(/\/proof\/\w+$/);
  const href = proof ? location.origin + proof[0] : url;
  return el("a", { href, rel: "noreferrer", target: "_blank" }, proof ? href : text);
}
