// The dialog that chooses what a new pin links to.
import { findActiveOption, handleArrowKey, setActiveOption } from "../finder/listbox.js";
import { address } from "../live/page.js";

/**
 * Fill the open dialog's options as its field changes, and report the chosen target's uid.
 * @param {HTMLInputElement} field
 * @param {HTMLElement} listbox
 * @param {(targetUid: string | undefined) => void} onChoose
 */
export function initializeTargetPicker(field, listbox, onChoose) {
  async function updateOptions() {
    const query = field.value;
    const url = address(`${field.dataset.url}?${new URLSearchParams({ q: query })}`);
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    const html = response?.ok ? await response.text() : "";
    if (field.value !== query) return;
    listbox.innerHTML = html.trim();
    listbox.dataset.loaded = "";
    setActiveOption(field, listbox, listbox.firstElementChild);
  }

  let pendingUpdate = updateOptions();
  field.addEventListener("input", () => {
    pendingUpdate = updateOptions();
  });
  field.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return handleArrowKey(event, field, listbox);
    await pendingUpdate;
    const option = findActiveOption(listbox);
    if (option?.isConnected) onChoose(option.dataset.uid);
  });
  listbox.addEventListener("click", ({ target }) => {
    const option = target instanceof Element && target.closest("[role=option]");
    if (option instanceof HTMLElement) onChoose(option.dataset.uid);
  });
}
