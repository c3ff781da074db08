// Shows pushes, and opens their table. It caches nothing: a game cannot be played offline.

const worker = /** @type {ServiceWorkerGlobalScope & typeof self} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  /** @type {Server.Push} */
  const { title, body, table, is_silent: silent } = event.data?.json() ?? {};
  const options = { body, silent, tag: table ?? "", renotify: !silent, icon: "/browser/static/app-192.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.tag));
});

/** @param {string} table */
async function openTable(table) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => new URL(url).pathname === "/");
  if (!page) return worker.clients.openWindow(`/#${table}`);
  page.postMessage({ table });
  return page.focus();
}
