// Shows where I stopped reading, and tells the server how far I have got.
import { address, csrf, emit, params, seat } from "../live/page.js";
import { entries, entryOf, hold, isFollowing, lastInView, showFrom, uid } from "./reading.js";

const SAVE_AFTER = 4_000;

let read = "";
let saved = "";
let saving = null;

const once = (name) => new Promise((heard) => document.addEventListener(name, heard, { once: true }));

function unread() {
  const all = entries();
  return all.slice(all.indexOf(entryOf(read)) + 1).filter(({ dataset, hidden }) => !hidden && dataset.by !== seat);
}

function markFirstUnread() {
  const [first] = unread();
  if (!first) return null;
  document.querySelector("[data-local-unread]")?.removeAttribute("data-local-unread");
  first.dataset.localUnread = first.parentElement.dataset.unread;
  return first;
}

function resume() {
  const first = !document.hidden && markFirstUnread();
  if (first && isFollowing() && !document.querySelector("[data-local-linked]")) showFrom(first);
  advance();
}

function advance() {
  const all = entries();
  const reached = lastInView();
  if (reached && all.indexOf(reached) > all.indexOf(entryOf(read))) {
    read = uid(reached);
    saving ??= setTimeout(save, SAVE_AFTER);
  }
  emit(document, "log:unread", unread().filter((entry) => entry.matches(".post:has(.prose)")).length);
}

function save() {
  clearTimeout(saving);
  saving = null;
  if (read === saved) return;
  saved = read;
  const request = { method: "POST", headers: { "X-CSRFToken": csrf }, body: new URLSearchParams({ entry: read }), keepalive: true };
  fetch(address("bookmark"), request).catch(() => (saved = ""));
}

async function start() {
  const response = await fetch(address("bookmark"));
  read = saved = (await response.json()).entry;
  if (read && !entryOf(read) && document.querySelector("[data-older]")) {
    const [top] = entries();
    hold(read);
    while (entries().indexOf(top) === 0) await once("live:patched");
  }
  read ? resume() : advance();
  document.addEventListener("log:moved", advance);
  document.addEventListener("log:posted", () => document.querySelector("[data-local-unread]")?.removeAttribute("data-local-unread"));
  document.addEventListener("table:tab", ({ detail }) => detail === "log" && resume());
  document.addEventListener("visibilitychange", () => (document.hidden ? save() : resume()));
  addEventListener("pagehide", save);
}

// The home page's link to new posts. On a phone, the log is behind a tab.
if (location.hash === "#log") addEventListener("load", () => document.querySelector("[data-tab=log]").click());

const startOrWait = () => start().catch(() => once("live:connected").then(startOrWait));
if (!params.has("as")) startOrWait();
