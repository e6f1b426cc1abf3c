// Keeps the reader's place in the log: at its end if they are there, and otherwise where they are.
import { view } from "../live/connection.js";
import { emit, params, seat } from "../live/page.js";
import { captureAnchors, restoreAnchor } from "./scroll-anchor.js";

const NEAR = 40;

const scroller = () => document.getElementById("log-scroll");
export const entries = () => [...document.querySelectorAll("#entries > [data-by]")];
export const entryOf = (uid) => document.getElementById(`e-${uid}`);
export const uid = (entry) => entry.id.slice("e-".length);
export const hold = (before) => view({ before }, { remember: false });
const showCue = (shown) => document.getElementById("log-below").toggleAttribute("data-local-shown", shown);

let following = true;
const knownIds = new Set(entries().map(({ id }) => id));
let anchors = [];
let measuredSize = "";
const measureSize = () => `${scroller().clientWidth}x${scroller().clientHeight}`;

export const isFollowing = () => following;

/** Nothing is in view of someone who is on another tab. */
export function lastInView() {
  if (document.hidden || !scroller()?.checkVisibility()) return null;
  const edge = scroller().getBoundingClientRect().bottom;
  return entries().findLast((entry) => !entry.hidden && entry.getBoundingClientRect().top < edge);
}

export function showFrom(entry, { isUnread = true } = {}) {
  if (!entry.checkVisibility()) return;
  measuredSize = measureSize();
  scroller().scrollTop = entry.offsetTop - 2 * NEAR;
  onScroll();
  if (isUnread) showCue(!following);
}

function toEnd() {
  following = true;
  scroller().scrollTop = scroller().scrollHeight;
  showCue(false);
}

function onScroll() {
  const { scrollHeight, scrollTop, clientHeight } = scroller();
  // A reflow also fires `scroll`; `keepPlace` handles it.
  if (!clientHeight || measureSize() !== measuredSize) return;
  following = scrollHeight - scrollTop - clientHeight < NEAR;
  if (following) showCue(false);
  // Or else each new entry would push out an old one, which may be the one being read.
  else if (!params.has("before")) hold(uid(entries()[0]));
  notePlace();
  emit(document, "log:moved");
}

function notePlace() {
  if (!following && scroller()?.clientWidth) anchors = captureAnchors(scroller(), [...document.querySelectorAll("#entries > :not([hidden])")]);
}

function keepPlace() {
  if (!scroller()) return;
  measuredSize = measureSize();
  if (following) toEnd();
  else restoreAnchor(scroller(), anchors);
}

function greetArrivals() {
  const all = entries();
  // The newest known entry may have been removed, so any known entry marks the boundary.
  const arrivals = all.slice(all.findLastIndex(({ id }) => knownIds.has(id)) + 1);
  for (const { id } of all) knownIds.add(id);
  const news = arrivals.filter(({ dataset }) => dataset.by !== seat);
  // Each arrival is read aloud whole, and nothing of the older entries that I ask for.
  for (const part of document.querySelectorAll("#entries li [data-say]")) delete part.dataset.say;
  for (const entry of arrivals) entry.toggleAttribute("data-say", true);
  emit(document, "log:echoed", arrivals.filter((entry) => !news.includes(entry)));
  if (news.length && !following) showCue(true);
  if (news.length) emit(document, "log:arrived", news);
}

document.addEventListener("live:patching", notePlace);
// Captured, so that arrivals are marked before the page looks for what to read aloud.
document.addEventListener("live:patched", () => {
  if (!scroller()) return;
  greetArrivals();
  keepPlace();
  emit(document, "log:moved");
}, true);
document.addEventListener("scroll", ({ target }) => target === scroller() && onScroll(), true);
document.addEventListener("click", ({ target }) => {
  if (target.closest("#log-below")) toEnd();
  if (!target.closest("[data-older]")) return;
  following = false;
  notePlace();
  hold(uid(entries()[0]));
});
document.addEventListener("log:posted", () => {
  if (params.has("before")) hold("");
  toEnd();
});

const resizes = new ResizeObserver(keepPlace);
resizes.observe(scroller());
resizes.observe(document.getElementById("entries"));
