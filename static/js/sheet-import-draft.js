// Restores the import page's text, its version token and its preview after Back or a reload.
import { seat } from "./live/page.js";

const storageKey = `sheet-import ${seat} ${location.pathname}${location.search}`;
const form = /** @type {HTMLFormElement} */ (document.getElementById("import"));
const preview = /** @type {HTMLElement} */ (document.getElementById("import-preview"));
const seenInput = /** @type {HTMLInputElement} */ (document.getElementById("import-seen"));
const splitInput = /** @type {HTMLInputElement} */ (document.getElementById("import-split"));
// An upload replaces this element.
const getTextField = () =>
  /** @type {HTMLTextAreaElement} */ (document.getElementById("import-text"));
const initialText = getTextField().value;
const restoreEvent = new Event("input", { bubbles: true });
/** @type {Record<string, FormDataEntryValue>} */
let restoredPreviewFields = {};
let isDraftEdited = false;

/** Return the values of the preview's own fields, such as the name and the Worldview. */
function readPreviewFields() {
  const entries = [...new FormData(form)];
  return Object.fromEntries(entries.filter(([name]) => preview.querySelector(`[name="${name}"]`)));
}

preview.addEventListener("input", () => {
  isDraftEdited = true;
});

addEventListener("pagehide", () => {
  const draft = {
    text: getTextField().value,
    seen: seenInput.value,
    split: splitInput.checked,
    previewFields: readPreviewFields(),
  };
  if (draft.text === initialText && !isDraftEdited) sessionStorage.removeItem(storageKey);
  else sessionStorage.setItem(storageKey, JSON.stringify(draft));
});

addEventListener("pageshow", () => {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const storedDraft = sessionStorage.getItem(storageKey);
  if (!storedDraft || entry?.type === "navigate") return;
  const draft = JSON.parse(storedDraft);
  getTextField().value = draft.text;
  seenInput.value = draft.seen;
  splitInput.checked = draft.split;
  restoredPreviewFields = draft.previewFields;
  isDraftEdited = true;
  getTextField().dispatchEvent(restoreEvent);
});

// The server renders the preview's fields, so their values go in the request for it.
document.addEventListener("htmx:configRequest", (event) => {
  const { triggeringEvent, parameters } = /** @type {CustomEvent} */ (event).detail;
  if (triggeringEvent === restoreEvent) Object.assign(parameters, restoredPreviewFields);
});
