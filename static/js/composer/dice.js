// The Dice button's popover closes once it has rolled, and the story scrolls to the result.
import { emit } from "../live/page.js";

document.addEventListener("command:answered", (event) => {
  const { source, answer } = /** @type {CustomEvent} */ (event).detail;
  const popover = source.closest?.("#composer-dice");
  if (!popover || answer.refused) return;
  popover.hidePopover();
  emit(document, "log:posted");
});
