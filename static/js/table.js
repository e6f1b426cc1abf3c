// On a phone the table's columns are tabs, and a dot marks the ones with news.
const table = () => document.getElementById("table");
const tabs = () => document.querySelectorAll(".table-tabs [data-tab]");
const pane = (name) => document.querySelector(`[data-pane="${name}"]`);
const seen = new Map();
const findBoardId = () => pane("balance").querySelector(".board")?.id;
let boardId = findBoardId();
// True from the focus of a text field until a tap outside it: Safari does not focus a tapped button.
let isTyping = false;
const isTextField = (element) => element.matches("textarea, input:is([type=text], [type=search])");

function showTab(name) {
  table().dataset.localTab = name;
  markTabs();
}

function openTab(name) {
  showTab(name);
  document.dispatchEvent(new CustomEvent("table:tab", { detail: name }));
}

/** Open the balance when a resolution appears, unless `isTyping`; leave it when none is left. */
function followBoard() {
  const previousBoardId = boardId;
  boardId = findBoardId();
  if (boardId === previousBoardId) return;
  const current = table().dataset.localTab;
  const focused = document.activeElement;
  const wasOnStory = current === "log" || (current === "balance" && !previousBoardId);
  if (boardId && wasOnStory && !(isTyping && isTextField(focused))) openTab("balance");
  // `openTab` would scroll the story to its first unread entry.
  else if (wasOnStory || (!boardId && current === "balance")) showTab("log");
  // The focused control left with the board: the story, where its card is, comes next.
  if (!boardId && focused === table()) document.getElementById("log-scroll").focus();
  if (!focused.checkVisibility()) document.querySelector(".table-tabs [aria-current]")?.focus();
}

function markTabs() {
  const requested = table()?.dataset.localTab;
  const current = requested === "balance" && !boardId ? "log" : requested;
  for (const tab of tabs()) {
    const name = tab.dataset.tab;
    const content = pane(name).textContent;
    if (name === current || !seen.has(name)) seen.set(name, content);
    tab.ariaCurrent = name === current ? "true" : null;
    tab.toggleAttribute("data-local-news", seen.get(name) !== content);
  }
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[data-tab]");
  if (tab) openTab(tab.dataset.tab);
});
for (const type of ["focusin", "input", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => (isTyping = isTextField(target)));
}
document.addEventListener("live:patched", () => {
  if (table()) followBoard();
  markTabs();
});
showTab(boardId ? "balance" : "log");
// A newcomer's first step is to name a character, which a GM's folded form is not.
if (document.querySelector("section > #first-character")) openTab("sheet");
