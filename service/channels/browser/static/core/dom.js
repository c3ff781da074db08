// Building elements. Text only ever becomes text nodes; the page's policy forbids parsing it as HTML.

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** @template {keyof Server.TagOfId} Id @param {Id} id */
export const byId = (id) => /** @type {ElementOf<Server.TagOfId[Id]>} */ (document.getElementById(id));

/** Has the screen drawn again, after a change that is the page's own and not the server's. */
export const redraw = () => dispatchEvent(new Event("redraw"));

/** @param {Content} content @returns {Array<Node | string>} */
export function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  return content ? [content] : [];
}

/**
 * Use: `el("p.wide", {title: "…"}, …children)`. False attributes and empty children are left out.
 * @template {Tag | `${Tag}.${string}`} Selector
 * @param {Selector} selector @param {Attributes} attributes @param {Content[]} children
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) Object.assign(node, { [name]: value });
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : `${value}`);
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...flatten(children));
  return /** @type {ElementOf<Selector>} */ (node);
}

/** @param {string} heading @param {Content[]} content */
export const card = (heading, ...content) => el("section.card", {}, el("h2", {}, heading), content);

/**
 * A button that submits no form. Its `key` says which it is, to the focus and the guard, when it is redrawn.
 * @param {string} key @param {() => void} onclick @param {Content} content @param {Attributes} attributes
 */
export const keyedButton = (key, onclick, content, attributes = {}) =>
  el("button", { type: "button", "data-key": key, onclick, ...attributes }, content);

/** @param {string} key @param {() => void} onclick @param {string} sign @param {string} label */
export const iconButton = (key, onclick, sign, label) =>
  keyedButton(key, onclick, sign, { class: "icon", "aria-label": label });

/** @param {HTMLFormElement} form @param {() => void} act */
export function whenSubmitted(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

/**
 * Rebuilds a region only if its facts have changed, so that animations play once and no click is lost.
 * The focus moves to the new element with the same `data-key`.
 * @param {HTMLElement} region @param {unknown} facts @param {() => Content} build
 */
export function draw(region, facts, build) {
  const signature = JSON.stringify(facts);
  if (drawnFrom.get(region) === signature) return;
  drawnFrom.set(region, signature);
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.replaceChildren(...flatten(build()));
  if (!focused) return;
  const keyed = /** @type {NodeListOf<HTMLElement>} */ (region.querySelectorAll("[data-key]"));
  const successor = [...keyed].find((node) => node.dataset.key === focused.getAttribute("data-key"));
  (successor ?? byId(byId("table").hidden ? "title" : "controls")).focus({ preventScroll: true });
}

/** Has a screen reader say something that is not shown. @param {string} text */
export function speak(text) {
  byId("spoken").replaceChildren(el("span", {}, text));
}
