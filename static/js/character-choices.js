// Shows the meaning of the selected Worldview, ticks a suggested truth that is reworded, and lets
// the same pack file be chosen twice.

function showSelectedMeanings() {
  const meanings = /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("form [data-meaning-of]")
  );
  for (const meaning of meanings) {
    const field = /** @type {HTMLSelectElement | RadioNodeList} */ (
      meaning.closest("form")?.elements.namedItem("prism")
    );
    meaning.hidden = meaning.dataset.meaningOf !== field.value;
  }
}

// The timeout lets a morph or a form's reset finish first.
for (const type of ["change", "reset", "dialog:shown", "live:dialog", "live:patched"]) {
  document.addEventListener(type, () => setTimeout(showSelectedMeanings));
}
showSelectedMeanings();

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLTextAreaElement)) return;
  const checkbox = target.closest(".suggested-truth")?.querySelector("input");
  if (checkbox) checkbox.checked = true;
});

// A file input fires no `change` event for the file that it already holds.
document.addEventListener("command:answered", ({ target }) => {
  if (target instanceof HTMLFormElement && target.id === "pack-upload") target.reset();
});
