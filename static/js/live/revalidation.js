// Requests again, at a fixed interval, the content that is outside the page's subscription.
// The server sends no signal for it, so a hidden change is not observable and slows no command.
import { morphContent } from "./morph-content.js";
import { emit, isStill } from "./page.js";
import { updatePageName } from "./page-title.js";

const INTERVAL_MILLISECONDS = 5_000;
const LAZY_FRAGMENTS = "main [hx-get][hx-trigger=load]";
// An editor keeps its text and its version token for as long as its viewer can open it.
const EDITORS = "form[data-do], [hx-post], [data-progress]";

const main = /** @type {HTMLElement} */ (document.getElementById("main"));
/** @type {Map<Element, { url: string, html: string }>} */
const fragments = new Map();
/** The content that a 404 detached. It keeps its typed text and its event listeners. */
let detachedNodes = /** @type {Node[] | null} */ (null);

/**
 * @param {string} url
 * @returns {Promise<string | null>} The HTML, "" for a 404, or null for any other failure.
 */
async function fetchHtml(url) {
  try {
    const signal = AbortSignal.timeout(6 * INTERVAL_MILLISECONDS);
    const response = await fetch(url, { signal, redirect: "manual" });
    // The user is signed out, or the URL now leads to another page.
    if (response.type === "opaqueredirect") location.reload();
    if (response.status === 404) return "";
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

function showNotFoundNotice() {
  if (detachedNodes) return;
  detachedNodes = [...main.childNodes];
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("gone-template"));
  main.replaceChildren(template.content.cloneNode(true));
  emit(document, "live:patched");
}

function reattachContent() {
  if (!detachedNodes) return;
  main.replaceChildren(...detachedNodes);
  detachedNodes = null;
  emit(document, "live:patched");
}

async function revalidatePage() {
  const url = location.href;
  const html = await fetchHtml(url);
  if (html === null || url !== location.href) return;
  if (!html) return showNotFoundNotice();
  reattachContent();
  const page = new DOMParser().parseFromString(html, "text/html");
  const newMain = page.getElementById("main");
  if (!newMain?.dataset.digest || newMain.dataset.digest === main.dataset.digest) return;
  main.dataset.digest = newMain.dataset.digest;
  updatePageName(page);
  morphContent(main, newMain.innerHTML, EDITORS);
}

async function revalidateFragments() {
  for (const [container, fragment] of fragments) {
    const html = await fetchHtml(fragment.url);
    if (html === null || html === fragment.html || fragments.get(container) !== fragment) continue;
    fragment.html = html;
    container.id ||= `fragment-${[...fragments.keys()].indexOf(container)}`;
    morphContent(container, html, EDITORS);
  }
}

let isRevalidating = false;

async function revalidate() {
  if (document.hidden || isRevalidating) return;
  isRevalidating = true;
  try {
    await (isStill ? revalidatePage() : revalidateFragments());
  } finally {
    isRevalidating = false;
  }
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { target, xhr } = /** @type {CustomEvent} */ (event).detail;
  const container = target.closest(LAZY_FRAGMENTS);
  if (container) fragments.set(container, { url: xhr.responseURL, html: xhr.responseText });
});
// A command whose answer has a notice does not reload the page, so that its Undo stays.
document.addEventListener("command:answered", (event) => {
  if (isStill && /** @type {CustomEvent} */ (event).detail.answer.notice) revalidate();
});
document.addEventListener("visibilitychange", revalidate);
setInterval(revalidate, INTERVAL_MILLISECONDS);
