// Web Push, by which a player is told while the page is closed, and installing the page as an app.

import { redraw } from "./dom.js";
import { isMiniApp } from "./mini-app.js";
import { get, request } from "./server.js";

/** @typedef {"denied" | "unsupported" | "insecure" | "needs_install"} Obstacle */
/** @typedef {"on" | "off" | Obstacle} PushState */

const WORKER = "/service-worker.js";
const SUBSCRIPTION = "/browser/push";

const registration = isMiniApp || !navigator.serviceWorker ? Promise.resolve(null) : register();

/** The browser's offer to install the page, until it is used. @type {InstallOffer | null} */
let offer = null;

async function register() {
  // The page's policy refuses a script's address that is a plain string.
  const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER });
  try {
    await navigator.serviceWorker.register(policy?.createScriptURL(WORKER) ?? WORKER);
    return await navigator.serviceWorker.ready;
  } catch {
    return null; // As in some private windows.
  }
}

/** @returns {Obstacle | null} */
function obstacle() {
  if (isMiniApp) return "unsupported";
  if (!isSecureContext) return "insecure";
  // Only Safari on iPhones and iPads has `standalone` without push.
  if (!window.PushManager || !window.Notification)
    return navigator.standalone === false ? "needs_install" : "unsupported";
  return Notification.permission === "denied" ? "denied" : null;
}

/** @returns {Promise<PushState>} */
export async function pushState() {
  const blocked = obstacle();
  if (blocked) return blocked;
  const manager = (await registration)?.pushManager;
  if (!manager) return "unsupported";
  const subscription = await manager.getSubscription();
  if (!subscription) return "off";
  // The server drops a subscription when its browser is unlinked or forgotten.
  const kept = await get(SUBSCRIPTION).catch(() => subscription);
  return kept.endpoint === subscription.endpoint ? "on" : "off";
}

/** @returns {Promise<PushState>} */
export async function enablePush() {
  // Before anything is awaited: Safari asks only in answer to a tap.
  if (obstacle() || (await Notification.requestPermission()) !== "granted") return pushState();
  const manager = (await registration)?.pushManager;
  if (!manager) return "unsupported";
  const { key } = await get(SUBSCRIPTION);
  // An earlier one may be tied to another key, or have been dropped by its push service.
  await (await manager.getSubscription())?.unsubscribe();
  const subscription = await manager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch(() => null);
  if (!subscription) return "unsupported";
  await request(SUBSCRIPTION, {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(subscription),
  });
  return "on";
}

export async function disablePush() {
  await request(SUBSCRIPTION, { method: "DELETE" });
  await (await (await registration)?.pushManager?.getSubscription())?.unsubscribe();
  return pushState();
}

export const canInstall = () => offer !== null;

export function install() {
  offer?.prompt();
  keepOffer(null);
}

/** @param {InstallOffer | null} event */
function keepOffer(event) {
  offer = event;
  redraw();
}

/** Closes the notifications once the page is in view, as it shows what they say. */
async function closeNotifications() {
  const worker = await registration;
  if (!document.hidden) for (const shown of (await worker?.getNotifications?.()) ?? []) shown.close();
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  keepOffer(event);
});
addEventListener("appinstalled", () => keepOffer(null));
document.addEventListener("visibilitychange", closeNotifications);
closeNotifications();

if (!isMiniApp && navigator.serviceWorker) {
  navigator.serviceWorker.onmessage = ({ data }) => {
    location.hash = data.table;
  };
}
