// Scrolls the log to the entry that the URL's fragment names, as in a notification's link.
import { showFrom } from "./reading.js";

function showLinkedEntry() {
  const entry = location.hash.startsWith("#e-") && document.getElementById(location.hash.slice(1));
  if (!entry) return;
  // On a phone, the log is behind a tab.
  /** @type {HTMLElement} */ (document.querySelector("[data-tab=log]")).click();
  showFrom(entry, { isUnread: false });
  entry.toggleAttribute("data-local-linked", true);
  document.addEventListener("pointerdown", () => entry.removeAttribute("data-local-linked"), {
    once: true,
  });
  // A reload returns to the end of the log.
  const url = new URL(location.href);
  url.hash = "";
  url.searchParams.delete("before");
  history.replaceState(null, "", url);
}

addEventListener("load", showLinkedEntry);
addEventListener("hashchange", showLinkedEntry);
