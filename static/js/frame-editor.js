// The frame's fields on the board: initial focus, Enter, and collapsing on a narrow screen.
import "./live/drafts.js";

/** @type {WeakSet<HTMLTextAreaElement>} */
const initializedFields = new WeakSet();
// The uid of the resolution that this page has just started, until its board is displayed.
let startedUid = "";

function listFields() {
  const fields = document.querySelectorAll("[data-frame] textarea");
  return /** @type {HTMLTextAreaElement[]} */ ([...fields]);
}

/** @returns {string} "manual", "auto" if it collapses once there are Bets, or "" if collapsed. */
function getExpansion() {
  return document.getElementById("head")?.dataset.localExpansion ?? "";
}

/** @param {string} expansion A value of `getExpansion`. */
function setExpansion(expansion) {
  const toggle = document.getElementById("frame-toggle");
  if (!toggle) return;
  document.getElementById("head")?.setAttribute("data-local-expansion", expansion);
  toggle.ariaExpanded = String(Boolean(expansion));
}

function focusStartedResolution() {
  if (!document.getElementById(`r-${startedUid}`)) return;
  startedUid = "";
  const balanceTab = document.querySelector(".table-tabs [data-tab=balance]");
  if (balanceTab instanceof HTMLElement) balanceTab.click();
  // A narrow board has no room for both the expanded frame and the earlier Bets.
  setExpansion(document.getElementById("earlier-bets") ? "" : "auto");
  const firstEmptyField = listFields().find((field) => !field.value && field.checkVisibility());
  firstEmptyField?.focus();
}

/** A restored draft fires no `change` event, so it would look saved without being sent. */
function saveRestoredDrafts() {
  for (const field of listFields()) {
    if (initializedFields.has(field)) continue;
    initializedFields.add(field);
    if (field.value !== field.defaultValue) field.form?.requestSubmit();
  }
}

function updateExpansion() {
  const isFramed = document.querySelector("#sides .bet") && !isEditing();
  const expansion = getExpansion();
  // A morph resets `aria-expanded`, so an unchanged value is set again too.
  setExpansion(expansion === "auto" && isFramed ? "" : expansion);
}

function isEditing() {
  return Boolean(document.activeElement?.closest("[data-frame]"));
}

document.addEventListener("command:answered", (event) => {
  const { answer } = /** @type {CustomEvent} */ (event).detail;
  if (!answer.uid || answer.view?.resolution !== answer.uid) return;
  startedUid = answer.uid;
  focusStartedResolution();
});

document.addEventListener("live:patched", () => {
  saveRestoredDrafts();
  updateExpansion();
  focusStartedResolution();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#frame-toggle")) return;
  setExpansion(getExpansion() ? "" : "manual");
});

// A single-line field is a textarea only so that its text wraps.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !(field instanceof HTMLTextAreaElement)) return;
  if (!field.matches("[data-frame] [enterkeyhint=next]") || event.defaultPrevented) return;
  event.preventDefault();
  const singleLineFields = listFields().filter((each) => each.enterKeyHint === "next");
  const nextField = singleLineFields[singleLineFields.indexOf(field) + 1];
  (nextField ?? document.getElementById("bet-wording"))?.focus();
});

saveRestoredDrafts();
