// The position of a pin, in thousandths of its image's size, and the commands that change it.
import { run } from "../live/commands.js";

export const MAX_COORDINATE = 1000;
const UNITS_PER_PERCENT = MAX_COORDINATE / 100;

/** @typedef {{ x: number, y: number }} Position */

/** @type {WeakMap<SVGElement, Position>} The saved position of each pin that is being moved. */
const savedPositions = new WeakMap();

export const getEditor = () => /** @type {SVGElement} */ (document.querySelector("#map-editor"));

/** @param {SVGElement} pin */
const getMarker = (pin) => /** @type {SVGSVGElement} */ (pin.firstElementChild);

/** @param {number} value */
const clampCoordinate = (value) => Math.round(Math.min(Math.max(value, 0), MAX_COORDINATE));

/**
 * @param {SVGElement} pin
 * @returns {Position}
 */
export function getPinPosition(pin) {
  const { x, y } = getMarker(pin);
  return {
    x: Math.round(x.baseVal.valueInSpecifiedUnits * UNITS_PER_PERCENT),
    y: Math.round(y.baseVal.valueInSpecifiedUnits * UNITS_PER_PERCENT),
  };
}

/**
 * @param {MouseEvent} event
 * @returns {Position}
 */
export function getPointerPosition({ clientX, clientY }) {
  const { left, top, width, height } = getEditor().getBoundingClientRect();
  return {
    x: clampCoordinate((MAX_COORDINATE * (clientX - left)) / width),
    y: clampCoordinate((MAX_COORDINATE * (clientY - top)) / height),
  };
}

/**
 * @param {SVGElement} pin
 * @param {Position} position
 */
function drawPin(pin, { x, y }) {
  getMarker(pin).setAttribute("x", `${clampCoordinate(x) / UNITS_PER_PERCENT}%`);
  getMarker(pin).setAttribute("y", `${clampCoordinate(y) / UNITS_PER_PERCENT}%`);
}

/**
 * Draw `pin` at `position`. Live updates skip it until `saveMove` or `cancelMove`.
 * @param {SVGElement} pin
 * @param {Position} position
 */
export function previewMove(pin, position) {
  if (!savedPositions.has(pin)) savedPositions.set(pin, getPinPosition(pin));
  getMarker(pin).toggleAttribute("data-local-frozen", true);
  drawPin(pin, position);
}

/**
 * @param {SVGElement} pin
 * @returns {Position | undefined} The saved position, if `pin` was being moved.
 */
function endMove(pin) {
  const savedPosition = savedPositions.get(pin);
  savedPositions.delete(pin);
  getMarker(pin).removeAttribute("data-local-frozen");
  return savedPosition;
}

/** @param {SVGElement} pin */
export function cancelMove(pin) {
  const savedPosition = endMove(pin);
  if (savedPosition) drawPin(pin, savedPosition);
}

/** @param {SVGElement} pin */
export async function saveMove(pin) {
  const savedPosition = endMove(pin);
  if (!savedPosition) return;
  const answer = await sendPinCommand("pin.move", { pin: pin.dataset.pin, ...getPinPosition(pin) });
  if (answer.refused) drawPin(pin, savedPosition);
}

/**
 * @param {string} name
 * @param {Record<string, string | number | undefined>} values The command's fields, except `page`.
 * @returns {Promise<{ uid?: string, refused?: string }>}
 */
export function sendPinCommand(name, values) {
  const fields = new FormData();
  for (const [field, value] of Object.entries({ page: getEditor().dataset.page, ...values })) {
    fields.set(field, String(value));
  }
  // `run` ignores a source that awaits an answer, so each command has its own.
  const source = document.createElement("button");
  return new Promise((resolve) => {
    /** @param {Event} event */
    const handleAnswer = (event) => {
      const { detail } = /** @type {CustomEvent} */ (event);
      if (detail.source !== source) return;
      document.removeEventListener("command:answered", handleAnswer);
      resolve(detail.answer);
    };
    document.addEventListener("command:answered", handleAnswer);
    run(source, name, fields);
  });
}
