// Ignores a click that would repeat a command, or press a button that replaced the intended one.

const DOUBLE_TAP_TIMEOUT_MS = 500;
const COMMAND_BUTTONS =
  "button[data-do], form button:not([type=button]), [data-bet], [data-bring], [data-view]";

/** @type {{ action: string, isTouch: boolean } | undefined} */
let lastPress;
/** @type {{ action: string, bounds: DOMRect, timeStamp: number } | undefined} */
let lastClick;

/** @param {Event} event */
function findButton({ target }) {
  return target instanceof Element ? target.closest("button") : null;
}

/**
 * Return what `button` does. A morph can reuse an element for another command, so its identity
 * is not enough.
 * @param {HTMLButtonElement | null} button
 */
function serializeAction(button) {
  const { do: command, dialog, view, bet, bring } = button?.dataset ?? {};
  const truth = button?.parentElement?.dataset.truth;
  const submission = [button?.form?.dataset.do, button?.value];
  return JSON.stringify([command, dialog, view, bet, truth, bring, submission]);
}

/**
 * Return whether `event` is a second tap on the same area with another `action`. Its `detail`
 * can be 1, because browsers count taps with a shorter timeout, or not at all.
 * @param {MouseEvent} event
 * @param {string} action
 */
function isRetargetedTap({ clientX, clientY, timeStamp }, action) {
  if (!lastPress?.isTouch || !lastClick || lastClick.action === action) return false;
  const { left, right, top, bottom } = lastClick.bounds;
  const isInBounds = left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
  const isRecent = timeStamp - lastClick.timeStamp < DOUBLE_TAP_TIMEOUT_MS;
  return isInBounds && isRecent;
}

/** @param {PointerEvent} event */
function recordPress(event) {
  const button = findButton(event);
  const isTouch = event.pointerType === "touch";
  lastPress = button ? { action: serializeAction(button), isTouch } : undefined;
}

/** @param {MouseEvent} event */
function filterClick(event) {
  const button = findButton(event);
  // `detail` is 0 for a click from the keyboard or a script.
  if (!button || !event.detail) return;
  const action = serializeAction(button);
  const changedDuringPress = lastPress && lastPress.action !== action;
  const isUnintended = event.detail > 1 || changedDuringPress || isRetargetedTap(event, action);
  if (isUnintended && button.matches(COMMAND_BUTTONS)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastClick = { action, bounds: button.getBoundingClientRect(), timeStamp: event.timeStamp };
  }
  lastPress = undefined;
}

addEventListener("pointerdown", recordPress, { capture: true });
addEventListener("click", filterClick, { capture: true });
