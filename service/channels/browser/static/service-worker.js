// Shows pushes, and opens their table. It caches nothing: a game cannot be played offline.

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, table, is_silent: silent } = event.data.json();
  const options = { body, silent, tag: table, renotify: !silent, icon: "/browser/static/app-192.png" };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.tag));
});

async function openTable(table) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => new URL(url).pathname === "/");
  if (!page) return clients.openWindow(`/#${table}`);
  page.postMessage({ table });
  return page.focus();
}
