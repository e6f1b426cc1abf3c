// Displayed from a command's first 5xx response until the outbox receives an answer.
import { words } from "./toasts.js";

const toasts = /** @type {HTMLElement} */ (document.getElementById("toasts"));
const notice = document.createElement("p");
notice.textContent = words.unsaved ?? "";
notice.role = "alert";
notice.dataset.local = "";

/** @param {Element} [source] The form or button that sent the command. */
export function showUnsavedNotice(source) {
  const isVisibleForm = source instanceof HTMLFormElement && source.checkVisibility();
  const container = isVisibleForm ? source : toasts;
  // Inserting it again would make a screen reader announce every retry.
  if (notice.parentElement === container) return;
  notice.className = isVisibleForm ? "error" : "toast refused";
  container.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function hideUnsavedNotice() {
  notice.remove();
}
