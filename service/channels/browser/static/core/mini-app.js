// The page inside Telegram. Telegram's own script is not loaded: the little that is needed of it is here.

const PATH = "/app";
const DATA = "tgWebAppData";
const WEB_CLIENT = "https://web.telegram.org";

export const isMiniApp = location.pathname === PATH;

const query = new URLSearchParams(location.search);
const fragment = new URLSearchParams(location.hash.slice(1));

/** What Telegram has signed. It signs every request in, so it is taken out of the address. */
export const launchData = isMiniApp ? takeLaunchData() : "";

const named = query.get("table") ?? new URLSearchParams(launchData).get("start_param") ?? "";

/** The table that the launch names. Anyone can write such a link, so this is only what to show. */
export const launchTable = isMiniApp && /^[A-Z2-9]{4,6}$/.test(named) ? named : null;

function takeLaunchData() {
  const given = fragment.get(DATA);
  if (given !== null) showFragment(fragment.get("place") ?? "");
  try {
    // Kept for Telegram's own Reload, which does not give it again.
    if (given) sessionStorage.setItem(DATA, given);
    return given ?? sessionStorage.getItem(DATA) ?? "";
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
    const kept = new URLSearchParams({ [DATA]: launchData, place: location.hash.slice(1) });
    history.replaceState(history.state, "", `${PATH}?${query}#${kept}`);
  }
  location.reload();
}

/** @param {string} eventType */
function tellTelegram(eventType) {
  const eventData = {};
  if (window.TelegramWebviewProxy)
    window.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  else if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_CLIENT);
}

if (isMiniApp) {
  tellTelegram("web_app_ready");
  tellTelegram("web_app_expand");
}
