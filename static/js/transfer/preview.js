// Keeps the preview's folders, its totals and the submitted `kinds` consistent with its files.
import { runJobOnSubmit } from "./jobs.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("preview"));
const kindsInput = /** @type {HTMLInputElement} */ (form.elements.namedItem("kinds"));

/** @param {Element | null} container */
function listFileSelects(container) {
  return [...(container?.querySelectorAll("select") ?? [])].filter(
    (select) => "index" in select.dataset,
  );
}

function updateSummary() {
  for (const select of form.querySelectorAll("select")) {
    if (!("folder" in select.dataset)) continue;
    const [kind, ...otherKinds] = new Set(
      listFileSelects(select.parentElement).map((file) => file.value),
    );
    select.value = otherKinds.length ? "" : kind;
  }
  /** @type {string[]} */
  const kinds = [];
  /** @type {Record<string, number>} */
  const totals = {};
  for (const select of listFileSelects(form)) {
    kinds[Number(select.dataset.index)] = select.value;
    totals[select.value] = (totals[select.value] ?? 0) + (Number(select.dataset.sessions) || 1);
  }
  kindsInput.value = kinds.join(" ");
  for (const cell of form.querySelectorAll("dd")) {
    if (cell.dataset.total) cell.textContent = String(totals[cell.dataset.total] ?? 0);
  }
}

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && "folder" in target.dataset) {
    for (const select of listFileSelects(target.parentElement)) {
      // A chat log can only become sessions.
      if ([...select.options].some((option) => option.value === target.value))
        select.value = target.value;
    }
    // The folder keeps the chosen value even then, so that the arrow keys reach the next one.
    const kind = target.value;
    updateSummary();
    target.value = kind;
  } else {
    updateSummary();
  }
});
// The browser restores the fields after the scripts have run.
addEventListener("pageshow", updateSummary);
runJobOnSubmit(form);
