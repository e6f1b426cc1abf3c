// The active option of a listbox whose text field keeps the focus.

/** @param {HTMLElement} listbox */
export function findActiveOption(listbox) {
  return /** @type {HTMLElement | null} */ (listbox.querySelector("[aria-selected=true]"));
}

/**
 * @param {HTMLElement} field
 * @param {HTMLElement} listbox
 * @param {Element | null | undefined} activeOption
 */
export function setActiveOption(field, listbox, activeOption) {
  for (const option of listbox.children) option.ariaSelected = String(option === activeOption);
  if (activeOption) field.setAttribute("aria-activedescendant", activeOption.id);
  else field.removeAttribute("aria-activedescendant");
  activeOption?.scrollIntoView({ block: "nearest" });
}

/**
 * Move the active option if `event` is the up or down arrow key, wrapping at both ends.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} field
 * @param {HTMLElement} listbox
 */
export function handleArrowKey(event, field, listbox) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const activeOption = findActiveOption(listbox);
  const nextOption =
    event.key === "ArrowDown"
      ? (activeOption?.nextElementSibling ?? listbox.firstElementChild)
      : (activeOption?.previousElementSibling ?? listbox.lastElementChild);
  setActiveOption(field, listbox, nextOption);
}

// A press on an option must not blur the field, which would close a phone's keyboard.
document.addEventListener("mousedown", (event) => {
  const { target } = event;
  if (target instanceof Element && target.closest(".option-list")) event.preventDefault();
});
