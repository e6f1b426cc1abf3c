// Adds, moves and removes the pins of a map, by pointer, touch and keyboard.
import { closeDialog, openDialog } from "../live/dialog.js";
import {
  cancelMove,
  getEditor,
  getPinPosition,
  getPointerPosition,
  MAX_COORDINATE,
  previewMove,
  saveMove,
  sendPinCommand,
} from "./pins.js";
import { initializeTargetPicker } from "./target-picker.js";

const CENTER = { x: MAX_COORDINATE / 2, y: MAX_COORDINATE / 2 };
const DRAG_THRESHOLD_PIXELS = 5;
const KEY_STEP = 10;
const SHIFT_KEY_STEP = 50;
// Consecutive key presses are one command, and so one Undo.
const KEY_DEBOUNCE_MS = 600;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS_BY_KEY = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

let newPinPosition = CENTER;
/** @type {SVGElement | null} The pin that the next click on the map moves. */
let selectedPin = null;
/** @type {string | undefined} A new pin, which takes the focus once it is drawn. */
let pendingFocusUid;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let saveTimer;

/** @param {Event} event */
function findEventPin({ target }) {
  const pin = target instanceof Element && target.closest("#map-editor .map-pin");
  return pin instanceof SVGElement ? pin : null;
}

function focusNewPin() {
  const pin = pendingFocusUid && document.getElementById(`pin-${pendingFocusUid}`);
  if (!pin) return;
  pendingFocusUid = undefined;
  pin.focus();
}

/** @param {string | undefined} target */
async function addPin(target) {
  closeDialog();
  const isAtCenter = newPinPosition === CENTER;
  const answer = await sendPinCommand("pin.add", {
    image: getEditor().dataset.image,
    target,
    ...newPinPosition,
  });
  // A pin from the button still has to be placed.
  if (isAtCenter) pendingFocusUid = answer.uid;
  focusNewPin();
}

/**
 * @param {SVGElement} pin
 * @param {PointerEvent} startEvent
 */
function startDrag(pin, startEvent) {
  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  let isDragging = false;
  pin.setPointerCapture(startEvent.pointerId);
  pin.addEventListener(
    "pointermove",
    (event) => {
      const distance = Math.hypot(
        event.clientX - startEvent.clientX,
        event.clientY - startEvent.clientY,
      );
      isDragging ||= distance > DRAG_THRESHOLD_PIXELS;
      if (isDragging) previewMove(pin, getPointerPosition(event));
    },
    options,
  );
  pin.addEventListener("pointercancel", () => cancelMove(pin), options);
  pin.addEventListener(
    "lostpointercapture",
    () => {
      listeners.abort();
      if (isDragging) pin.blur();
      else pin.focus({ preventScroll: true });
      saveMove(pin);
    },
    options,
  );
}

/**
 * @param {SVGElement} pin
 * @param {KeyboardEvent} event
 */
function handlePinKey(pin, event) {
  const direction = DIRECTIONS_BY_KEY[event.key];
  if (direction && !event.altKey) {
    event.preventDefault();
    const step = event.shiftKey ? SHIFT_KEY_STEP : KEY_STEP;
    const { x, y } = getPinPosition(pin);
    previewMove(pin, { x: x + direction[0] * step, y: y + direction[1] * step });
    clearTimeout(saveTimer);
    saveTimer = setTimeout(saveMove, KEY_DEBOUNCE_MS, pin);
  } else if (event.key === "Delete" || event.key === "Backspace") {
    cancelMove(pin);
    sendPinCommand("pin.remove", { pin: pin.dataset.pin });
  } else if (event.key === "Enter") {
    saveMove(pin);
  } else if (event.key === "Escape") {
    cancelMove(pin);
    pin.blur();
  }
}

document.addEventListener("pointerdown", (event) => {
  // The press removes the focus before its click arrives.
  selectedPin = document.querySelector("#map-editor .map-pin:focus");
  const pin = findEventPin(event);
  if (pin && event.button === 0) startDrag(pin, event);
});

// A touch that starts on a pin drags it, instead of scrolling the page.
document.addEventListener("touchstart", (event) => findEventPin(event) && event.preventDefault(), {
  passive: false,
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target instanceof Element && target.closest("[data-add-pin]")) newPinPosition = CENTER;
  if (target !== getEditor()) return;
  if (selectedPin) {
    previewMove(selectedPin, getPointerPosition(event));
    selectedPin.blur();
    saveMove(selectedPin);
  } else {
    newPinPosition = getPointerPosition(event);
    openDialog("new-pin");
  }
});

document.addEventListener("keydown", (event) => {
  const pin = findEventPin(event);
  if (pin) handlePinKey(pin, event);
});

document.addEventListener("focusout", (event) => {
  const pin = findEventPin(event);
  if (pin) saveMove(pin);
});

document.addEventListener("dialog:shown", () => {
  const field = document.getElementById("pin-query");
  const listbox = document.getElementById("pin-options");
  if (field instanceof HTMLInputElement && listbox) initializeTargetPicker(field, listbox, addPin);
});

document.addEventListener("live:patched", focusNewPin);
