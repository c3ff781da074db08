// Building elements. Text only ever becomes text nodes; the page's policy forbids parsing it as HTML.

const WORDS = JSON.parse(document.body.dataset.words);
const DIE_GLYPHS = "⚀⚁⚂⚃⚄⚅";
const CUP_SIGNS = { "🔴": "red", "🔵": "blue", "🟢": "green", "🟡": "yellow", "🟣": "purple", "🟠": "orange" };
const HASH_LENGTH = 64;
const LONG_NAME = 16;
const drawn = new WeakMap();

export const byId = (id) => document.getElementById(id);

/** For a change that is the page's own, and not the server's. */
export const redraw = () => dispatchEvent(new Event("redraw"));

export function words(key, values = {}) {
  return WORDS[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

const present = (children) => children.flat(Infinity).filter(Boolean);

/** `el("p.wide", {title: "…"}, …children)`. Attributes that are false and children that are empty are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

/** Rebuild a region only if its facts changed, so that animations play once and no click is lost. */
export function draw(region, facts, build) {
  const signature = JSON.stringify(facts);
  if (drawn.get(region) === signature) return;
  drawn.set(region, signature);
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.replaceChildren(...present([build()]));
  if (!focused) return;
  const successor = [...region.querySelectorAll("[data-key]")].find((node) => node.dataset.key === focused.dataset.key);
  (successor ?? byId(byId("table").hidden ? "title" : "controls")).focus({ preventScroll: true });
}

export function die(face, kind = "") {
  return el("span.die", { "data-face": face, class: kind, "aria-hidden": "true" });
}

export function dice(faces, kindOf = () => "") {
  const label = faces.join(" ");
  return el("span.dice", { role: "img", "aria-label": label }, faces.map((face, n) => die(face, kindOf(n))));
}

export function cupLabel({ colour, name }) {
  return el("b.cup-label", { "data-colour": colour }, name);
}

/** The server's rich text: strings, and spans of `[text, style, ref]`. */
export function rich(text) {
  // A cup is written as its sign and then its name in bold, which are drawn as one label.
  const cupAt = (n) => text[n]?.[1] === "bold" && typeof text[n - 1] === "string" && CUP_SIGNS[text[n - 1].slice(-3, -1)];
  return text.map((piece, n) => {
    if (typeof piece === "string") return cupAt(n + 1) ? piece.slice(0, -3) : cupAt(n - 1) ? piece.replace(/^:/, "") : piece;
    const [shown, style, ref] = piece;
    if (cupAt(n)) return cupLabel({ colour: cupAt(n), name: shown });
    if (style === "talk") return el("bdi", {}, shown);
    if (style === "link") return link(shown, ref);
    if (style === "code") return el("code", { class: shown.length === HASH_LENGTH && "hash" }, shown);
    if (style === "time") return shown;
    // Fonts draw the die glyphs too small to read. The digits always follow them.
    const [, glyphs, rest] = shown.match(new RegExp(`^(?:([${DIE_GLYPHS}]+) (?=\\d))?(.*)$`, "s"));
    const pips = [...(glyphs ?? "")].map((glyph) => die(DIE_GLYPHS.indexOf(glyph) + 1, "inline"));
    return el("b", {}, pips, el("bdi", { class: rest.length > LONG_NAME && "long" }, rest));
  });
}

function link(shown, ref) {
  // Without a public address, the server does not know the name by which this browser reaches it.
  const proof = ref.match(/\/proof\/\w+$/);
  const href = proof ? location.origin + proof[0] : ref;
  return el("a", { href, rel: "noreferrer", target: "_blank" }, proof ? href : shown);
}

export function plain(text) {
  return text.map((piece) => (typeof piece === "string" ? piece : piece[0])).join("");
}

/** For screen readers alone. */
export function speak(text) {
  byId("spoken").replaceChildren(el("span", {}, text));
}
