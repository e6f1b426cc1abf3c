// Adds the checked pages of the journal's list to the commands of its selection bar.
import { release, touch } from "../live/patch.js";

const BAR_SELECTOR = ".selection-bar";
const PAGE_SELECTOR = ".page-checkbox input";
const ALL_SELECTOR = `${BAR_SELECTOR} [name=all_matching]`;

/** @param {string} selector */
function listCheckboxes(selector) {
  return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
}

const listSelectedUids = () => listCheckboxes(`${PAGE_SELECTOR}:checked`).map(({ value }) => value);
const isAllSelected = () => listCheckboxes(`${ALL_SELECTOR}:checked`).length > 0;

/** @param {boolean} checked */
function setAllChecked(checked) {
  const checkboxes = listCheckboxes(`${PAGE_SELECTOR}, ${ALL_SELECTOR}`);
  for (const checkbox of checkboxes) {
    checkbox.checked = checked;
    touch(checkbox);
  }
  if (!checked) release(checkboxes);
  updateCount();
}

function updateCount() {
  const output = document.querySelector(`${BAR_SELECTOR} output`);
  if (!(output instanceof HTMLOutputElement)) return;
  const count = isAllSelected() ? Number(output.dataset.matchingCount) : listSelectedUids().length;
  output.value = count.toLocaleString(document.documentElement.lang);
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  if (target.matches(ALL_SELECTOR)) setAllChecked(target.checked);
  if (!target.matches(PAGE_SELECTOR)) return;
  for (const checkbox of listCheckboxes(ALL_SELECTOR)) checkbox.checked = false;
  updateCount();
});

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("[data-clear-selection]")) setAllChecked(false);
});

document.addEventListener("formdata", (event) => {
  const { target, formData } = /** @type {FormDataEvent} */ (event);
  if (!(target instanceof Element && target.closest(BAR_SELECTOR))) return;
  if (isAllSelected()) formData.append("all_matching", "on");
  else for (const uid of listSelectedUids()) formData.append("pages", uid);
});

document.addEventListener("command:answered", (event) => {
  const { target, detail } = /** @type {CustomEvent} */ (event);
  if (detail.answer.refused || !(target instanceof Element && target.closest(BAR_SELECTOR))) return;
  target.closest("details")?.removeAttribute("open");
  setAllChecked(false);
});

// A patch can remove a selected card, and a browser can restore checkboxes on a reload.
document.addEventListener("live:patched", updateCount);
addEventListener("pageshow", updateCount);
