// Hides from every other listener the key presses that an input method handles.
// `site.js` imports this file, so its listener is the first one of the capture phase.

// Safari ends the composition before the confirming Enter, which only this `keyCode` identifies.
const INPUT_METHOD_KEY_CODE = 229;

/** @param {KeyboardEvent} event */
function filterKeyDown(event) {
  if (!event.isComposing && event.keyCode !== INPUT_METHOD_KEY_CODE) return;
  // On macOS, an Alt shortcut can be a dead key, which has the same `keyCode`.
  if (event.altKey) return;
  event.stopImmediatePropagation();
  // The default action in an `<input>` is to submit its form.
  if (event.key === "Enter" && !event.isComposing) event.preventDefault();
}

addEventListener("keydown", filterKeyDown, { capture: true });
