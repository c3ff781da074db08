// Telling a player who is looking elsewhere that it is their turn.

import { byId } from "../core/dom.js";
import { words } from "../core/text.js";
import { isPushOn } from "./notifications.js";

const icon = byId("tab-icon");
/** By their tables' codes. @type {Map<string, Notification>} */
const notifications = new Map();

/**
 * Sets the tab's title and icon, and closes the notifications of turns that are over.
 * @param {Board[]} tables @param {Board | undefined} current
 */
export function drawAttention(tables, current) {
  const waiting = tables.filter((board) => board.is_my_turn).map((board) => board.table);
  const place = current && `${current.title} ${current.table}`;
  document.title = [waiting.length && `● ${words("your_turn")}`, place, "dicecup"]
    .filter(Boolean)
    .join(" · ");
  const wanted = new URL(waiting.length ? "../icon-turn.svg" : "../icon.svg", import.meta.url).href;
  if (icon.href !== wanted) icon.href = wanted;
  for (const [code, notification] of notifications) if (!waiting.includes(code)) notification.close();
}

/**
 * Shows a notification of my turn. It may show on a locked screen, so it names the table and no dice.
 * @param {string} code
 */
export function notify(code) {
  if (window.Notification?.permission !== "granted" || document.hasFocus()) return;
  // A hidden page is sent a push instead.
  if (document.hidden && isPushOn()) return;
  try {
    const notification = new Notification("dicecup", {
      body: words("your_turn_at", { code }),
      tag: code,
      renotify: true,
    });
    notification.onclick = () => {
      location.hash = code;
      window.focus();
    };
    notifications.set(code, notification);
  } catch {
    // Phones let only a service worker notify.
  }
}
