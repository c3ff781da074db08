// The page inside Telegram. Telegram's own script is not loaded: the little that is needed of it is here.

const PATH = "/app";
const WEB_CLIENTS = ["https://web.telegram.org", "https://webk.telegram.org"];

export const isMiniApp = location.pathname === PATH;

const query = new URLSearchParams(location.search);
const fragment = new URLSearchParams(location.hash.slice(1));

/** What Telegram has signed. It signs every request in, so it is taken out of the address. */
export const launchData = isMiniApp ? launchParameter("tgWebAppData") : "";
/** Telegram's colours at the launch, as JSON. */
export const launchTheme = isMiniApp ? launchParameter("tgWebAppThemeParams") : "";
if (isMiniApp && fragment.has("tgWebAppData")) showFragment(fragment.get("place") ?? "");

const named = query.get("table") ?? new URLSearchParams(launchData).get("start_param") ?? "";

/** The table that the launch names. Anyone can write such a link, so this is only what to show. */
export const launchTable = isMiniApp && /^[A-Z2-9]{4,6}$/.test(named) ? named : null;

/** @param {string} name */
function launchParameter(name) {
  const given = fragment.get(name);
  try {
    // Kept for Telegram's own Reload, which does not give it again.
    if (given) sessionStorage.setItem(name, given);
    return given ?? sessionStorage.getItem(name) ?? "";
  } catch {
    return given ?? ""; // A frame may be denied storage.
  }
}

/** @param {string} text */
function showFragment(text) {
  history.replaceState(history.state, "", `${PATH}${location.search}${text && `#${text}`}`);
}

/**
 * Reloads the page. The Mini App is asked for with no cookie, so its address has to name the language.
 * @param {string | null} language
 */
export function reloadPage(language) {
  if (isMiniApp) {
    if (language) query.set("lang", language);
    else query.delete("lang");
    const kept = new URLSearchParams({ tgWebAppData: launchData, place: location.hash.slice(1) });
    history.replaceState(history.state, "", `${PATH}?${query}#${kept}`);
  }
  location.reload();
}

/** Does nothing outside the Mini App. @param {string} eventType @param {object} eventData */
export function tellTelegram(eventType, eventData = {}) {
  if (!isMiniApp) return;
  if (window.TelegramWebviewProxy)
    window.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  // A frame cannot always tell which client is its parent. The browser delivers only to the one that is.
  else if (parent !== window)
    for (const origin of WEB_CLIENTS) parent.postMessage(JSON.stringify({ eventType, eventData }), origin);
}

/** @type {Map<string, (data: TelegramEvent) => void>} */
const listeners = new Map();

/** @param {string} type @param {(data: TelegramEvent) => void} listener */
export const onTelegram = (type, listener) => listeners.set(type, listener);

/** @param {string} type @param {TelegramEvent | null | undefined} data */
const receiveEvent = (type, data) => listeners.get(type)?.(data ?? {});

/** The object in a JSON text from Telegram, or else an empty one. @param {string} text */
export function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

if (isMiniApp) {
  // The apps call a function, and the web clients post a message.
  window.Telegram = { WebView: { receiveEvent } };
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !WEB_CLIENTS.includes(origin)) return;
    const { eventType, eventData } = parsed(data);
    receiveEvent(eventType, eventData);
  });
}
