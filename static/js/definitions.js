// Opens a game term's definition in the page's one popover, which no live update replaces.

const GAP_PIXELS = 8;
const popover = /** @type {HTMLElement} */ (document.getElementById("definition"));
const [heading, text] = popover.children;
const rulesLink = /** @type {HTMLAnchorElement} */ (popover.querySelector("a"));

/** The term whose definition was last shown. */
let term = /** @type {HTMLAnchorElement | null} */ (null);
/** Light dismissal closes the popover before the click, which must not reopen it. */
let wasOpenOnPointerDown = false;

const isOpen = () => popover.matches(":popover-open");

/** Put the popover under its term, or above it if it would leave the window. */
function positionPopover() {
  if (!isOpen() || !term?.isConnected) return;
  const { left, top, bottom } = term.getBoundingClientRect();
  const maxLeft = document.documentElement.clientWidth - popover.offsetWidth - GAP_PIXELS;
  const fitsBelow = bottom + popover.offsetHeight + GAP_PIXELS <= window.innerHeight;
  const popoverTop = fitsBelow ? bottom : top - popover.offsetHeight;
  popover.style.left = `${Math.max(GAP_PIXELS, Math.min(left, maxLeft))}px`;
  popover.style.top = `${Math.max(GAP_PIXELS, popoverTop)}px`;
}

/** @param {HTMLAnchorElement} link */
function showDefinition(link) {
  term = link;
  heading.textContent = link.dataset.term ?? "";
  text.textContent = link.dataset.definition ?? "";
  rulesLink.href = link.href;
  // Everything outside a modal dialog is inert.
  (link.closest("dialog") ?? document.body).append(popover);
  popover.showPopover();
  positionPopover();
  popover.focus({ preventScroll: true });
}

document.addEventListener("pointerdown", () => {
  wasOpenOnPointerDown = isOpen();
});

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-definition]");
  const isSecondClick = wasOpenOnPointerDown && link === term;
  wasOpenOnPointerDown = false;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!isSecondClick) showDefinition(link);
});

// The popover is last in the document, so Tab continues from its term instead.
popover.addEventListener("keydown", (event) => {
  const isLeaving = event.shiftKey || event.target === rulesLink;
  if (event.key !== "Tab" || !isLeaving) return;
  popover.hidePopover();
  term?.focus({ preventScroll: true });
  if (event.shiftKey) event.preventDefault();
});

document.addEventListener("scroll", positionPopover, { capture: true, passive: true });
window.addEventListener("resize", positionPopover);
