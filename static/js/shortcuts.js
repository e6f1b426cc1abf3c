// Alt and a letter presses the button, or enters the field, that carries it as `data-key`.
// With Alt, a shortcut works while typing, and speech input never fires one by accident.
document.addEventListener("keydown", (event) => {
  const { altKey, ctrlKey, metaKey, repeat, key, code } = event;
  if (!altKey || ctrlKey || metaKey || repeat || document.querySelector("dialog[open]")) return;
  // On a Mac, Alt turns the letter into another character.
  const letter = /^[a-z]$/i.test(key) ? key : code.replace("Key", "");
  const target = document.querySelector(`[data-key="${CSS.escape(letter.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  if (target.matches("button")) target.click();
});
