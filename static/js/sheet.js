// What every page about sheets does.
import { toast } from "./live/toasts.js";

const inFull = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "medium" });

document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

// An option cannot hold a <time>.
for (const option of document.querySelectorAll("option[data-at]:not([data-at=''])")) {
  option.prepend(`${inFull.format(new Date(option.dataset.at))} · `);
}

const importing = document.querySelector(".sheet-import");
importing?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if ([400, 413].includes(detail.xhr.status)) toast(importing.dataset.tooLarge, { refused: true });
});

let imported = false;
importing?.addEventListener("command:answered", ({ detail }) => (imported = !detail.answer.refused));
addEventListener("beforeunload", (event) => {
  const text = document.getElementById("import-text");
  if (text && text.value !== text.defaultValue && !imported) event.preventDefault();
});
