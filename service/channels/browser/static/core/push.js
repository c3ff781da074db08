// Web Push, by which a player is told while the page is closed, and installing the page as an app.

import { redraw } from "./dom.js";
import { isMiniApp } from "./mini-app.js";
import { get, request } from "./server.js";
import { preference } from "./storage.js";

/** @typedef {"denied" | "unsupported" | "insecure" | "needs_install"} Obstacle */
/** @typedef {"on" | "off" | Obstacle} PushState */

const WORKER = "/service-worker.js";
const SUBSCRIPTION = "/browser/push";

/** As of the last look, so that a loss is noticed. */
const lastKnown = preference("push");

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
  if (Notification.permission !== "granted") return "off";
  const subscription = await manager.getSubscription();
  /** @type {Server.PushSetup | null} */
  const kept = await get(SUBSCRIPTION).catch(() => null);
  if (!kept) return subscription ? "on" : "off";
  // The server drops a subscription when its browser is unlinked or forgotten.
  if (!kept.is_wanted) return "off";
  if (kept.endpoint === subscription?.endpoint) return "on";
  // The browser or its push service has replaced or lost it.
  return (await subscribe(manager, kept.key).catch(() => false)) ? "on" : "off";
}

/**
 * Whether push was on at the last visit, and has stopped without the player's wish. The server then drops it.
 * @param {PushState} now
 */
export async function hasPushStopped(now) {
  if (now === "on" || !lastKnown.isOn) {
    lastKnown.isOn = now === "on";
    return false;
  }
  const { is_wanted } = await get(SUBSCRIPTION);
  await request(SUBSCRIPTION, { method: "DELETE" });
  lastKnown.isOn = false;
  return is_wanted;
}

/** @returns {Promise<PushState>} */
export async function enablePush() {
  // Before anything is awaited: Safari asks only in answer to a tap.
  if (obstacle() || (await Notification.requestPermission()) !== "granted") return pushState();
  const manager = (await registration)?.pushManager;
  if (!manager) return "unsupported";
  const { key } = await get(SUBSCRIPTION);
  return (await subscribe(manager, key)) ? "on" : "unsupported";
}

/** Returns whether the browser gave a subscription. @param {PushManager} manager @param {string} key */
async function subscribe(manager, key) {
  // An earlier one may be tied to another key, or have been dropped by its push service.
  await (await manager.getSubscription())?.unsubscribe();
  const subscription = await manager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch(() => null);
  if (!subscription) return false;
  await request(SUBSCRIPTION, {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(subscription),
  });
  lastKnown.isOn = true;
  return true;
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
