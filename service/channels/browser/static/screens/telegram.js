// The Mini App follows Telegram: its Back button, its theme and its safe areas.

import { byId, keyedButton } from "../core/dom.js";
import { isMiniApp, launchData, launchTheme, onTelegram, parsed, tellTelegram } from "../core/mini-app.js";
import { back } from "../core/navigation.js";
import { words } from "../core/text.js";

const SIDES = /** @type {const} */ (["top", "right", "bottom", "left"]);
const root = document.documentElement;

/** The style sheet's rules for a dark system. Telegram's theme need not be the system's. */
const darkRules = [...document.styleSheets]
  .flatMap((sheet) => (isMiniApp ? [...sheet.cssRules] : []))
  .filter((rule) => rule instanceof CSSMediaRule)
  .filter((rule) => rule.conditionText.includes("prefers-color-scheme"));

/** @type {boolean | null} */
let hasBackButton = null;
let mustAskToWrite = !parsed(new URLSearchParams(launchData).get("user") ?? "").allows_write_to_pm;

/** @param {{bg_color?: string} | undefined} theme */
function followTheme(theme) {
  const [red, green, blue] = (theme?.bg_color?.match(/\w\w/g) ?? []).map((hex) => Number.parseInt(hex, 16));
  if (blue === undefined) return;
  const isDark = 0.3 * red + 0.59 * green + 0.11 * blue < 128;
  for (const rule of darkRules) rule.media.mediaText = isDark ? "all" : "not all";
  root.style.colorScheme = isDark ? "dark" : "light";
  const color = getComputedStyle(root).getPropertyValue("--paper").trim();
  for (const part of ["header", "background", "bottom_bar"])
    tellTelegram(`web_app_set_${part}_color`, { color });
}

/** Tells Telegram what the screen on show needs. @param {Place} place */
export function drawTelegram({ screen, board }) {
  // Without this button, Android's Back closes the app.
  if (hasBackButton !== (screen !== "home")) {
    hasBackButton = screen !== "home";
    tellTelegram("web_app_setup_back_button", { is_visible: hasBackButton });
  }
  // With no private chat, nothing could tell the player of their turn once the app is closed.
  if (board && mustAskToWrite) {
    mustAskToWrite = false;
    tellTelegram("web_app_request_write_access");
  }
}

/** For a launch that is refused. Opening the app again may bring the same one, but the chat always works. */
export function wayToChat() {
  const onclick = () => tellTelegram("web_app_close");
  return isMiniApp && keyedButton("to-chat", onclick, words("to_chat"));
}

export function followTelegram() {
  if (!isMiniApp) return;
  onTelegram("back_button_pressed", () => (byId("sheet").open ? byId("sheet").close() : back()));
  onTelegram("theme_changed", ({ theme_params: theme }) => followTheme(theme));
  for (const area of ["safe_area", "content_safe_area"]) {
    onTelegram(`${area}_changed`, (insets) => {
      for (const side of SIDES) root.style.setProperty(`--${area}_${side}`, `${Number(insets[side]) || 0}px`);
    });
    tellTelegram(`web_app_request_${area}`);
  }
  followTheme(parsed(launchTheme));
  for (const step of ["request_theme", "ready", "expand"]) tellTelegram(`web_app_${step}`);
}
