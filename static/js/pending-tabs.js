// Selects a tab of sheets, scenes or resolutions at once. Its content follows from the server.
import { params } from "./live/page.js";

const TAB_SELECTOR = "nav > button[data-view]:is([aria-pressed], .sheet-portrait)";

/** The `data-view` of the tab that the server has yet to select. */
let pendingView = "";
/** @type {Element | undefined} */
let serverSelectedTab;

const listTabs = () => [...document.querySelectorAll(TAB_SELECTOR)];
const findPendingTab = () =>
  listTabs().find((tab) => tab.getAttribute("data-view") === pendingView);

/** @param {Element} tab */
const isSelected = (tab) => (tab.ariaPressed ?? tab.ariaCurrent) === "true";

/**
 * @param {Element | undefined} tab
 * @param {boolean} selected
 */
function setSelected(tab, selected) {
  if (tab?.ariaPressed) tab.ariaPressed = String(selected);
  else if (tab) tab.ariaCurrent = selected ? "true" : null;
}

function selectPendingTab() {
  const tab = findPendingTab();
  const isRequested = [...new URLSearchParams(pendingView)].every(
    ([name, value]) => (params.get(name) ?? "") === value,
  );
  if (!tab || !isRequested || isSelected(tab)) {
    pendingView = "";
    return;
  }
  serverSelectedTab = [...(tab.parentElement?.children ?? [])].find(isSelected);
  setSelected(serverSelectedTab, false);
  setSelected(tab, true);
}

/** An update holds only what changed since the server's last one. */
function restoreServerSelection() {
  if (!pendingView) return;
  setSelected(findPendingTab(), false);
  setSelected(serverSelectedTab, true);
}

// `commands.js` has already changed `params`.
document.addEventListener("click", ({ target }) => {
  const tab = target instanceof Element && target.closest(TAB_SELECTOR);
  if (!tab) return;
  restoreServerSelection();
  pendingView = tab.getAttribute("data-view") ?? "";
  selectPendingTab();
});
document.addEventListener("live:patching", restoreServerSelection);
document.addEventListener("live:patched", () => pendingView && selectPendingTab());
