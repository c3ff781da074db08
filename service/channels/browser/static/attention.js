// Telling a player who is looking elsewhere that it is their turn.

import { words } from "./dom.js";
import { isPushOn } from "./notifications.js";

const icon = document.querySelector("link[rel=icon]");
const notices = new Map();

export function drawAttention(tables, current) {
  const waiting = tables.filter((board) => board.is_my_turn).map((board) => board.table);
  const place = current && `${current.title} ${current.table}`;
  document.title = [waiting.length && `● ${words("your_turn")}`, place, "dicecup"].filter(Boolean).join(" · ");
  const wanted = `/browser/static/${waiting.length ? "icon-turn" : "icon"}.svg`;
  if (icon.getAttribute("href") !== wanted) icon.href = wanted;
  for (const [code, notice] of notices) if (!waiting.includes(code)) notice.close();
}

/** It may show on a locked screen, so it names the table and no dice. */
export function notify(code) {
  if (window.Notification?.permission !== "granted" || document.hasFocus()) return;
  // A hidden page is sent a push instead.
  if (document.hidden && isPushOn()) return;
  try {
    const notice = new Notification("dicecup", { body: words("your_turn_at", { code }), tag: code, renotify: true });
    notice.onclick = () => {
      location.hash = code;
      window.focus();
    };
    notices.set(code, notice);
  } catch {
    // Phones let only a service worker notify.
  }
}
