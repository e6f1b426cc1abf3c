// Ctrl+K: finds a page, a character or a scene by name, and opens it.
import { closeDialog, showDialog } from "../live/dialog.js";
import { address } from "../live/page.js";
import { findActiveOption, handleArrowKey, setActiveOption } from "./listbox.js";
import { isTablePage, openPreview, showSheetAtTable } from "./preview.js";

const FIELD_SELECTOR = "#palette input";
const IS_APPLE_DEVICE = /Mac|iPhone|iPad/.test(navigator.platform);
const REQUEST_TIMEOUT_MS = 5000;

let abortController = new AbortController();
let pendingUpdate = Promise.resolve();

const getField = () => /** @type {HTMLInputElement} */ (document.querySelector(FIELD_SELECTOR));
const getListbox = () => /** @type {HTMLElement} */ (document.getElementById("palette-options"));

/** @param {Event} event */
const isFromField = ({ target }) => target instanceof Element && target.matches(FIELD_SELECTOR);

function openPalette() {
  showDialog(document.getElementById("palette-template")?.innerHTML);
  pendingUpdate = updateOptions();
}

async function updateOptions() {
  const [field, listbox] = [getField(), getListbox()];
  const searchOption = /** @type {HTMLElement} */ (listbox.lastElementChild);
  searchOption.querySelector("bdi")?.replaceChildren(field.value);
  abortController.abort();
  abortController = new AbortController();
  const abortSignal = abortController.signal;
  const signal = AbortSignal.any([abortSignal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
  const url = address(`link/names/?${new URLSearchParams({ q: field.value })}`);
  const html = await fetch(url, { signal, redirect: "manual" })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (abortSignal.aborted) return;
  listbox.innerHTML = html;
  // The suggestions for `[[` have the same ids.
  for (const option of listbox.children) option.id = `palette-${option.id}`;
  listbox.append(searchOption);
  setActiveOption(field, listbox, listbox.firstElementChild);
}

/** @param {HTMLElement} option */
function openOption(option) {
  const { uid, kind, url } = option.dataset;
  if (!uid) {
    location.assign(address(`${url}?${new URLSearchParams({ q: getField().value })}`));
  } else if (!isTablePage) {
    location.assign(address(url));
  } else if (kind === "sheet") {
    closeDialog();
    showSheetAtTable(uid);
  } else {
    openPreview({ uid });
  }
}

/** Wait for the options of the text typed so far, so that a fast Enter opens the right one. */
async function openActiveOption() {
  await pendingUpdate;
  const option = getListbox() && findActiveOption(getListbox());
  if (option) openOption(option);
}

/** @param {KeyboardEvent} event */
function isPaletteShortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // `code` covers layouts without Latin letters. On a Mac, Ctrl+K deletes to the end of a line.
  const isLetterK = /^[a-z]$/i.test(key) ? key.toLowerCase() === "k" : code === "KeyK";
  return isLetterK && (metaKey || (ctrlKey && !IS_APPLE_DEVICE)) && !altKey && !shiftKey;
}

document.addEventListener("keydown", (event) => {
  if (isPaletteShortcut(event)) {
    event.preventDefault();
    if (getField()) getField().select();
    // The palette replaces the open dialog, which would discard the text of a form.
    else if (!document.querySelector("dialog[open] form")) openPalette();
  } else if (isFromField(event)) {
    if (event.key !== "Enter") return handleArrowKey(event, getField(), getListbox());
    event.preventDefault();
    openActiveOption();
  }
});

document.addEventListener("input", (event) => {
  if (isFromField(event)) pendingUpdate = updateOptions();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const option = target.closest("#palette-options > *");
  if (option instanceof HTMLElement) openOption(option);
  else if (target.closest("[data-open-palette]")) openPalette();
});

document.documentElement.toggleAttribute("data-apple-device", IS_APPLE_DEVICE);
