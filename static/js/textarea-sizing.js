// Fits each textarea to its text in browsers without the CSS property `field-sizing`.
// Many have one row, so they would show only the first line of a truth or an outcome.

// The journal's editor has `field-sizing: fixed`.
const SELECTOR = "textarea:not(.editor textarea)";
// Scripts assign `value` in response to these events, which causes no mutation or `input` event.
const EVENT_TYPES = ["input", "focusin", "reset", "command:sent", "command:answered"];

/** @type {Map<HTMLTextAreaElement, string>} The width and text of each textarea's last fit. */
const fitKeys = new Map();
const resizeObserver = new ResizeObserver(scheduleFit);
let isFitScheduled = false;

function scheduleFit() {
  if (isFitScheduled) return;
  isFitScheduled = true;
  requestAnimationFrame(() => {
    isFitScheduled = false;
    updateObservedTextareas();
    fitChangedTextareas();
  });
}

function updateObservedTextareas() {
  for (const textarea of fitKeys.keys()) {
    if (textarea.isConnected) continue;
    fitKeys.delete(textarea);
    resizeObserver.unobserve(textarea);
  }
  for (const element of document.querySelectorAll(SELECTOR)) {
    if (!(element instanceof HTMLTextAreaElement) || fitKeys.has(element)) continue;
    fitKeys.set(element, "");
    resizeObserver.observe(element);
  }
}

/** Reads and writes are batched, so that the number of layouts is constant. */
function fitChangedTextareas() {
  const changes = [];
  for (const [textarea, lastKey] of fitKeys) {
    const { offsetWidth, offsetHeight, scrollTop, value } = textarea;
    const key = `${offsetWidth} ${value}`;
    if (!offsetWidth || key === lastKey) continue;
    fitKeys.set(textarea, key);
    changes.push({ textarea, offsetHeight, scrollTop });
  }
  for (const { textarea, offsetHeight } of changes) {
    // WebKit omits from `scrollHeight` the overflow above centered text.
    // The margin keeps the ancestors from shrinking, which would clamp their scroll positions.
    Object.assign(textarea.style, {
      height: "0",
      alignContent: "normal",
      marginBottom: `${offsetHeight}px`,
      overflowY: "hidden",
    });
  }
  const heights = changes.map(
    ({ textarea }) => textarea.scrollHeight + textarea.offsetHeight - textarea.clientHeight,
  );
  for (const [index, { textarea }] of changes.entries()) {
    Object.assign(textarea.style, {
      height: `${heights[index]}px`,
      alignContent: "",
      marginBottom: "",
      overflowY: "",
    });
  }
  for (const { textarea, scrollTop } of changes) textarea.scrollTop = scrollTop;
}

if (!CSS.supports("field-sizing", "content")) {
  for (const type of EVENT_TYPES) document.addEventListener(type, scheduleFit, { capture: true });
  new MutationObserver(scheduleFit).observe(document.body, {
    childList: true,
    characterData: true,
    subtree: true,
  });
  document.fonts.addEventListener("loadingdone", () => {
    for (const textarea of fitKeys.keys()) fitKeys.set(textarea, "");
    scheduleFit();
  });
  scheduleFit();
}
