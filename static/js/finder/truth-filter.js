// Hides the rows of the table's sheet that do not match its filter, also after a live update.
import { announce } from "../live/speech.js";
import { containsWords, listNormalizedWords } from "./matching.js";

const HIDDEN_ATTRIBUTE = "data-local-filtered";

/**
 * A chapter's title counts as text of its rows, and its heading is shown if one of them is.
 * @param {Element} list
 * @param {string[]} queryWords
 */
function filterRows(list, queryWords) {
  let heading = null;
  for (const row of list.children) {
    if (row.matches("[data-chapter-start]")) {
      heading = row;
      heading.setAttribute(HIDDEN_ATTRIBUTE, "");
      continue;
    }
    const parts = [heading, ...row.querySelectorAll("[data-filter-text]")];
    const isMatch = containsWords(parts.map((part) => part?.textContent).join(" "), queryWords);
    row.toggleAttribute(HIDDEN_ATTRIBUTE, !isMatch);
    if (isMatch) heading?.removeAttribute(HIDDEN_ATTRIBUTE);
  }
}

function applyFilter() {
  const field = document.querySelector("input.truth-filter");
  const list = document.getElementById("sheet-lines");
  if (!(field instanceof HTMLInputElement) || !list) return;
  const hiddenRowSelector = `[${HIDDEN_ATTRIBUTE}]`;
  if (field.value || list.querySelector(hiddenRowSelector)) {
    filterRows(list, listNormalizedWords(field.value));
  }
  const hasNoMatch = field.value && !list.querySelector(`:scope > :not(${hiddenRowSelector})`);
  const message = hasNoMatch ? (field.dataset.noMatch ?? "") : "";
  if (message && !list.dataset.localMessage) announce(message);
  list.dataset.localMessage = message;
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.matches(".truth-filter")) applyFilter();
});
document.addEventListener("live:patched", applyFilter);
