// Subscribes this browser to Web Push, and keeps the server's copy of the subscription current.
import { config, sendRequest } from "./config.js";

// The user who turned push on. Another user of this browser must turn it on for themselves.
// Sites under different path prefixes share `localStorage`, so the keys include the worker's URL.
const OWNER_KEY = `push owner ${config.workerUrl}`;
const SYNC_KEY = `push synced ${config.workerUrl}`;

/** @typedef {"available" | "insecure" | "unsupported" | "denied" | "unknown-service" | "failed"} PushState */

/** @returns {PushState} */
export function getPushState() {
  if (!isSecureContext) return "insecure";
  if (!navigator.serviceWorker || !("PushManager" in window)) return "unsupported";
  return Notification.permission === "denied" ? "denied" : "available";
}

export function isPushEnabled() {
  return (
    getPushState() === "available" &&
    Notification.permission === "granted" &&
    localStorage.getItem(OWNER_KEY) === config.user
  );
}

/**
 * Call it only from a click, since it asks for the browser's permission.
 * @returns {Promise<PushState>}
 */
export async function enablePush() {
  if ((await Notification.requestPermission()) !== "granted") return getPushState();
  return subscribe().catch(() => "failed");
}

export async function disablePush() {
  localStorage.removeItem(OWNER_KEY);
  const registration = await navigator.serviceWorker.getRegistration();
  const subscription = await registration?.pushManager.getSubscription();
  // Either one stops the deliveries.
  await Promise.allSettled([
    subscription?.unsubscribe(),
    sendRequest("DELETE", config.subscriptionUrl),
  ]);
}

/** A subscription ends with its session, and a browser can replace it at any time. */
export async function renewSubscription() {
  if (isPushEnabled() && localStorage.getItem(SYNC_KEY) !== buildSyncToken()) await subscribe();
}

/** @param {string} tag */
export async function closeSystemNotification(tag) {
  if (!isPushEnabled()) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications({ tag })) ?? []) {
    notification.close();
  }
}

/** Changes with the session, and every day. */
const buildSyncToken = () => `${config.session} ${new Date().toDateString()}`;

/** @returns {Promise<PushState>} */
async function subscribe() {
  const { key } = await (await sendRequest("GET", config.subscriptionUrl)).json();
  await navigator.serviceWorker.register(config.workerUrl);
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const subscription = await pushManager.subscribe(options).catch(async (error) => {
    // The existing subscription has another key, as after the site was reinstalled.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
  const fields = {
    endpoint: subscription.endpoint,
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...subscription.toJSON().keys,
  };
  const response = await sendRequest("POST", config.subscriptionUrl, fields);
  if (!response.ok) return (await response.json()).errors.endpoint ? "unknown-service" : "failed";
  localStorage.setItem(OWNER_KEY, config.user);
  localStorage.setItem(SYNC_KEY, buildSyncToken());
  return "available";
}
