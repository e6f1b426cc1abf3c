// Subscribes to the open dialog, and applies the updates that `realtime/dialogs.py` sends.
import { subscribeToDialog } from "./connection.js";
import { closeDialog } from "./dialog.js";
import { findBaseInput } from "./edit-bases.js";
import { morphContent } from "./morph-content.js";
import { campaignUrl } from "./page.js";
import { touch } from "./patch.js";
import { toast, words } from "./toasts.js";

/** @typedef {{ key: string, html: string | null }} DialogUpdate */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

const TEXT_FIELDS = "textarea, input:is([type=text], [type=number])";
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
const body = /** @type {HTMLElement} */ (document.getElementById("dialog-body"));

/** `name?query` of the open dialog. Empty if there is none, or if it is not a registered one. */
let dialogUrl = "";
let dialogKey = "";
let rootId = "";
let subscriptionCount = 0;
/** The HTML of the last update. Null means that the next update only sets this value. */
let lastHtml = /** @type {string | null} */ ("");
let deferredUpdate = /** @type {DialogUpdate | null} */ (null);
/** Text typed in dialogs that an update closed, by dialog URL, form and field name. */
const unsentTexts = /** @type {Map<string, { text: string, base?: string }>} */ (new Map());

/** @param {string} url */
function subscribe(url) {
  dialogUrl = url;
  dialogKey = url && `${url}#${++subscriptionCount}`;
  rootId = body.firstElementChild?.getAttribute("id") ?? "";
  lastHtml = "";
  subscribeToDialog(dialogKey);
}

/** @returns {[string, TextField][]} Each text field, with its key in `unsentTexts`. */
function listTextFields() {
  const fields = /** @type {NodeListOf<TextField>} */ (body.querySelectorAll(TEXT_FIELDS));
  return [...fields].map((field) => [
    `${dialogUrl} ${field.form?.dataset.do} ${field.name}`,
    field,
  ]);
}

function restoreUnsentTexts() {
  for (const [key, field] of listTextFields()) {
    const unsent = unsentTexts.get(key);
    if (!unsent) continue;
    field.value = unsent.text;
    if (unsent.base) findBaseInput(field.form, field.name)?.setAttribute("value", unsent.base);
    touch(field);
    unsentTexts.delete(key);
  }
}

function closeWithNotice() {
  for (const [key, field] of listTextFields()) {
    const base = findBaseInput(field.form, field.name)?.value;
    if (field.value !== field.defaultValue) unsentTexts.set(key, { text: field.value, base });
  }
  closeDialog();
  toast(words.dialogClosed);
}

/** @param {DialogUpdate} update */
function applyUpdate(update) {
  if (update.key !== dialogKey || !dialog.open) return;
  // The response to the dialog's own command may close it, and needs its button to exist.
  if (body.querySelector("[aria-busy=true]")) {
    deferredUpdate = update;
    return;
  }
  if (update.html === null) return closeWithNotice();
  if (lastHtml !== null && lastHtml !== update.html) {
    morphContent(body, update.html, "form:has([data-seen])");
    dialog.ariaLabel = body.querySelector("h2")?.textContent ?? null;
  }
  lastHtml = update.html;
}

document.addEventListener("live:dialog", (event) => {
  deferredUpdate = null;
  applyUpdate(/** @type {CustomEvent<DialogUpdate>} */ (event).detail);
});

document.addEventListener("command:answered", () => {
  // The timeout lets `commands.js` handle the response first.
  setTimeout(() => {
    const update = deferredUpdate;
    deferredUpdate = null;
    if (update) applyUpdate(update);
  });
});

document.addEventListener("dialog:shown", (event) => {
  const url = /** @type {CustomEvent<string | null>} */ (event).detail;
  if (url) {
    subscribe(url);
    restoreUnsentTexts();
  } else if (body.firstElementChild?.getAttribute("id") === rootId) {
    // A command returned the open dialog, possibly with an Undo that an update would remove.
    subscribe(dialogUrl);
    lastHtml = null;
  } else {
    subscribe("");
  }
});

// htmx can replace a dialog with one that has other parameters.
body.addEventListener("htmx:afterSwap", (event) => {
  const { xhr } = /** @type {CustomEvent<{ xhr: XMLHttpRequest }>} */ (event).detail;
  const [, url] = xhr.responseURL.split(`${campaignUrl}dialog/`);
  if (url) subscribe(url);
});

dialog.addEventListener("close", () => {
  if (!dialog.open) subscribe("");
});

// A dialog that a command returned has no builder, so it depends on access to the page.
document.addEventListener("live:patched", () => {
  if (dialog.open && !dialogUrl && document.getElementById("gone")) closeWithNotice();
});
