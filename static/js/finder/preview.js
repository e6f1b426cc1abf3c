// Opens the target of a `[[link]]` in the page's dialog.
import { view } from "../live/connection.js";
import { openDialog } from "../live/dialog.js";
import { campaignUrl } from "../live/page.js";

export const isTablePage = document.body.dataset.page === "table";

/** @param {{ to: string } | { uid: string }} params A link's name, or a target's uid. */
export function openPreview(params) {
  openDialog(`preview?${new URLSearchParams(params)}`);
}

/** @param {string} characterUid */
export function showSheetAtTable(characterUid) {
  view({ sheet: characterUid });
  const tab = document.querySelector(".table-tabs [data-tab=sheet]");
  if (tab instanceof HTMLElement && tab.checkVisibility()) tab.click();
}

document.addEventListener("click", (event) => {
  const { target, ctrlKey, metaKey, shiftKey, altKey } = event;
  if (!(target instanceof Element)) return;
  const characterUid = target.closest("[data-show-sheet]")?.getAttribute("data-show-sheet");
  if (characterUid) return showSheetAtTable(characterUid);
  const link = target.closest("a.named");
  // With a modifier key, the browser opens the full page in another tab or window.
  if (!(link instanceof HTMLAnchorElement) || ctrlKey || metaKey || shiftKey || altKey) return;
  const name = new URLSearchParams(link.search).get("to");
  if (link.pathname !== `${campaignUrl}link/` || !name) return;
  event.preventDefault();
  openPreview({ to: name });
});

document.addEventListener("dialog:shown", () => {
  const content = document.querySelector("dialog [data-heading-id]");
  const headingId = content?.getAttribute("data-heading-id");
  if (headingId) document.getElementById(headingId)?.scrollIntoView({ block: "start" });
});
