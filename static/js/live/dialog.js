// The page's one dialog. `dialog-updates.js` keeps it current.
import { localiseTimes } from "../times.js";
import { processHtmx } from "./htmx-loading.js";
import { address, emit } from "./page.js";
import { toast, words } from "./toasts.js";

const dialog = document.getElementById("dialog");
const body = document.getElementById("dialog-body");

export async function openDialog(nameAndQuery) {
  const response = await fetch(address(`dialog/${nameAndQuery}`), { redirect: "manual" }).catch(() => null);
  if (response?.ok) showDialog(await response.text(), nameAndQuery);
  else toast(words.gone, { refused: true });
}

export function showDialog(html, nameAndQuery) {
  body.innerHTML = html;
  processHtmx(body);
  localiseTimes(body);
  dialog.ariaLabel = body.querySelector("h2")?.textContent;
  if (!dialog.open) dialog.showModal();
  body.querySelector("[autofocus]")?.focus();
  emit(body, "dialog:shown", nameAndQuery);
}

export function closeDialog() {
  dialog.close();
}

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  body.replaceChildren();
  dialog.ariaLabel = null;
});

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) openDialog(opener.dataset.dialog);
  else if (target.closest("[data-close]")) closeDialog();
});
