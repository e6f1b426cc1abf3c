// Shows the unread count, and marks a campaign's notifications as read while its table is in view.
import { announceNotification } from "./chime.js";
import { config, sendRequest } from "./config.js";
import { closeSystemNotification } from "./push.js";

// A user who left the desk with the table open still gets pushes.
const IDLE_TIMEOUT_MS = 10 * 60_000;
// Shorter than READ_TIMEOUT in notifications/push/channel.py.
const TABLE_POLL_INTERVAL_MS = 3_000;
const POLL_INTERVAL_MS = 30_000;
// Lets a tab that shows the table mark the notification as read first.
const BACKGROUND_DELAY_MS = 600;

const iconLink = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
const plainIconUrl = iconLink.href;
const { dataset } = document.body;
const isOwnTable = dataset.page === "table" && !new URLSearchParams(dataset.params).has("as");

/** @type {string[] | null} */
let unreadUids = null;
let lastInputTime = Date.now();
let lastRequestTime = 0;
let lastRequestId = 0;

const isInForeground = () =>
  !document.hidden && document.hasFocus() && Date.now() - lastInputTime < IDLE_TIMEOUT_MS;
const isViewingTable = () => isOwnTable && isInForeground();

async function syncUnread() {
  const requestId = ++lastRequestId;
  lastRequestTime = Date.now();
  const request = isViewingTable() ? markCampaignAsRead() : sendRequest("GET", config.unreadUrl);
  const answer = await request.then((response) => response.json()).catch(() => null);
  if (answer && requestId === lastRequestId) showUnread(answer.unread);
}

function markCampaignAsRead() {
  closeSystemNotification(config.campaign);
  return sendRequest("POST", config.unreadUrl, { campaign: config.campaign });
}

/** @param {string[]} uids Newest first. */
function showUnread(uids) {
  const previousUids = unreadUids ?? uids;
  unreadUids = uids;
  for (const counter of document.querySelectorAll(".unread-count")) {
    counter.textContent = uids.length > 99 ? "99+" : String(uids.length || "");
  }
  const iconUrl = uids.length ? new URL(config.badgedIconUrl, location.href).href : plainIconUrl;
  if (iconLink.href !== iconUrl) iconLink.href = iconUrl;
  if (String(uids) !== String(previousUids)) document.dispatchEvent(new Event("inbox:changed"));
  if (uids.length && !previousUids.includes(uids[0]) && !isInForeground()) {
    announceNotification(uids[0]);
  }
}

function recordInput() {
  const wasIdle = Date.now() - lastInputTime >= IDLE_TIMEOUT_MS;
  lastInputTime = Date.now();
  if (wasIdle) syncUnread();
}

function handleReturn() {
  lastInputTime = Date.now();
  if (!document.hidden) syncUnread();
}

/** A page with a WebSocket is told of each change. */
function pollWithoutSocket() {
  if (dataset.connection === "socket") return;
  if (isViewingTable() || Date.now() - lastRequestTime >= POLL_INTERVAL_MS) syncUnread();
}

document.addEventListener("gesture:inbox", () => {
  // The random part keeps two background tabs from both playing the chime.
  setTimeout(syncUnread, isViewingTable() ? 0 : BACKGROUND_DELAY_MS * (1 + Math.random()));
});
document.addEventListener("live:connected", syncUnread);
document.addEventListener("visibilitychange", handleReturn);
addEventListener("focus", handleReturn);
for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  addEventListener(type, recordInput, { passive: true });
}
setInterval(pollWithoutSocket, TABLE_POLL_INTERVAL_MS);
// A live page syncs when it connects.
if (!dataset.live) syncUnread();
