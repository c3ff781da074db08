// Telling a player who is looking elsewhere that it is their turn.

import { words } from "./dom.js";
import { isPushOn } from "./notifications.js";

const icon = document.querySelector("link[rel=icon]");
const notifications = new Map();

export function drawAttention(tables, current) {
  const waiting = tables.filter((board) => board.is_my_turn).map((board) => board.table);
  const place = current && `${current.title} ${current.table}`;
  document.title = [waiting.length && `● ${words("your_turn")}`, place, "dicecup"].filter(Boolean).join(" · ");
  const wanted = new URL(waiting.length ? "icon-turn.svg" : "icon.svg", import.meta.url).href;
  if (icon.href !== wanted) icon.href = wanted;
  for (const [code, notification] of notifications) if (!waiting.includes(code)) notification.close();
}

/** It may show on a locked screen, so it names the table and no dice. */
export function notify(code) {
  if (window.Notification?.permission !== "granted" || document.hasFocus()) return;
  // A hidden page is sent a push instead.
  if (document.hidden && isPushOn()) return;
  try {
    const notification = new Notification("dicecup", { body: words("your_turn_at", { code }), tag: code, renotify: true });
    notification.onclick = () => {
      location.hash = code;
      window.focus();
    };
    notifications.set(code, notification);
  } catch {
    // Phones let only a service worker notify.
  }
}
