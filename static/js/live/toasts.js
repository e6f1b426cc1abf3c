const toasts = document.getElementById("toasts");
const SHOWN_FOR = 8_000;

export const words = toasts.dataset;

export const clearRefusedToast = () => toasts.querySelector(".refused")?.remove();

/** Keep toasts below the header, whose notices have buttons. */
function updatePosition() {
  if (!toasts.firstChild) return;
  const { bottom } = document.querySelector("body > header").getBoundingClientRect();
  toasts.style.setProperty("--header-bottom", `${bottom}px`);
}

document.addEventListener("live:patched", updatePosition);
addEventListener("scroll", updatePosition);

/** A passing message. `undo` is a command and its fields. */
export function toast(text, { refused = false, undo } = {}) {
  const note = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
  note.classList.toggle("refused", refused);
  if (undo) {
    const button = Object.assign(document.createElement("button"), { textContent: words.undo });
    button.dataset.do = undo.join("?");
    button.addEventListener("command:answered", () => note.remove());
    note.append(button);
  }
  toasts.replaceChildren(note);
  updatePosition();
  const fade = () => (note.matches(":hover, :focus-within") ? setTimeout(fade, 1_000) : note.remove());
  setTimeout(fade, SHOWN_FOR);
}
