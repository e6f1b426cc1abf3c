// Counts in the tab's title what waits on me. The open campaign is live; the others are asked for.
import { getPageTitle } from "../live/page-title.js";

const list = document.getElementById("waiting");
const ASK_EVERY = list ? 5_000 : 60_000;

const fixedTitle = document.title;
const source = document.getElementById("title-config").dataset.source;
const here = () => document.getElementById("awaited")?.dataset;

let counts = {};
let pausedUids = [];
let newest = here()?.newest;
let listed;
// On the table, the log knows better than the server what has been read.
let unreadInLog = null;

function show() {
  const all = { ...counts };
  const open = here();
  if (open) all[open.campaign] = { waits: Number(open.waits), unread: unreadInLog ?? counts[open.campaign]?.unread ?? 0 };
  const total = Object.values(all).reduce((sum, { waits, unread }) => sum + waits + unread, 0);
  const title = document.body.dataset.live ? getPageTitle() : fixedTitle;
  const isPaused = open ? document.getElementById("paused") : pausedUids.length;
  const prefix = isPaused ? `⏸ ${document.getElementById("title-config").dataset.paused} · ` : "";
  document.title = prefix + (total ? `(${total}) ${title}` : title);
}

async function ask() {
  const response = await fetch(source, { redirect: "manual" }).catch(() => null);
  if (!response?.ok) return;
  const answer = await response.json();
  counts = answer.counts;
  pausedUids = answer.paused;
  if (list && answer.list !== listed) list.innerHTML = listed = answer.list;
  show();
}

document.addEventListener("live:patched", () => {
  const open = here();
  if (open?.newest && open.newest !== newest && counts[open.campaign]) counts[open.campaign].unread += 1;
  newest = open?.newest;
  show();
});
document.addEventListener("log:unread", ({ detail }) => {
  unreadInLog = detail;
  show();
});
document.addEventListener("visibilitychange", () => document.hidden || ask());
setInterval(ask, ASK_EVERY);
show();
ask();
