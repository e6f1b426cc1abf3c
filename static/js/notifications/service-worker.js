// Shows push messages, and opens their URL on a click. It intercepts no request and caches nothing.

/**
 * TypeScript cannot load its `webworker` and `dom` libraries together, so these are declared here.
 * @typedef {{ url: string, focus(): Promise<unknown>, navigate(url: string): Promise<unknown> }} WindowClient
 * @typedef {{ waitUntil(promise: Promise<unknown>): void, data: { json(): PushData }, notification: Notification }} WorkerEvent
 * @typedef {Record<"title" | "body" | "url" | "tag" | "icon", string>} PushData
 * @typedef {object} WorkerScope
 * @property {ServiceWorkerRegistration} registration
 * @property {() => Promise<void>} skipWaiting
 * @property {{ claim(): Promise<void>, matchAll(): Promise<WindowClient[]>, openWindow(url: string): Promise<unknown> }} clients
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */
const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

/** @param {PushData} data */
function showNotification({ title, body, url, tag, icon }) {
  // `renotify` alerts the user again when this replaces a notification with the same tag.
  const options = { body, tag, icon, renotify: true, data: { url } };
  return worker.registration.showNotification(title, options);
}

/**
 * Reuse a tab only if it shows the same table: another page may hold unsaved work.
 * @param {URL} url
 */
async function openUrl(url) {
  const clients = await worker.clients.matchAll();
  const client = clients.find((each) => each.url.split(/[?#]/)[0] === url.origin + url.pathname);
  if (!client) return worker.clients.openWindow(url.href);
  return Promise.allSettled([client.focus(), client.navigate(url.href)]);
}

/**
 * A message has the site's current public URL, which may differ from this worker's origin.
 * A browser on the server's own machine stays on loopback, where it has its session.
 * @param {string} publicUrl
 */
function resolveUrl(publicUrl) {
  const url = new URL(publicUrl, location.href);
  const isLoopback = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  return isLoopback ? new URL(url.pathname + url.search + url.hash, location.origin) : url;
}

worker.addEventListener("install", (event) => event.waitUntil(worker.skipWaiting()));
// `navigate` works only on a page that this worker controls.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("push", (event) => event.waitUntil(showNotification(event.data.json())));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openUrl(resolveUrl(event.notification.data.url)));
});
