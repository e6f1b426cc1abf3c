// A form has one save in flight at a time, because the next save needs the base that it returns.
import { touch } from "./live/patch.js";

/** @typedef {{ source: Element, fields: FormData, answer: { refused?: string } }} Command */

const EDITED_FIELD_NAMES = ["wording", "note", "secrecy", "prose", "name", "voice", "title"];
/** @type {WeakMap<Element, (() => void)[]>} */
const queuedActions = new WeakMap();
/** @type {WeakMap<Element, string>} */
const sentValues = new WeakMap();

/** @param {FormData} fields */
export function serializeValues(fields) {
  return JSON.stringify(EDITED_FIELD_NAMES.map((name) => fields.get(name)));
}

/** @param {HTMLFormElement} form */
export function isChangedSinceSent(form) {
  return serializeValues(new FormData(form)) !== sentValues.get(form);
}

/**
 * Run `action` once `form` has no save in flight. A rejected save discards it.
 * @param {HTMLFormElement} form
 * @param {() => void} action
 */
export function runAfterSave(form, action) {
  if (form.ariaBusy) queuedActions.set(form, [...(queuedActions.get(form) ?? []), action]);
  else if (form.isConnected) action();
}

/**
 * A morph skipped the field while it was edited, so its form holds the saved text and its base.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} field
 */
function showSavedText(form, field) {
  field.defaultValue = form.dataset.savedText ?? "";
  field.value = field.defaultValue;
  form.querySelector("[data-base]")?.setAttribute("value", form.dataset.savedBase ?? "");
}

document.addEventListener(
  "submit",
  (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.ariaBusy || !form.querySelector("[data-base]")) return;
    event.preventDefault();
    event.stopPropagation();
    runAfterSave(form, () => isChangedSinceSent(form) && form.requestSubmit());
  },
  { capture: true },
);

document.addEventListener("command:sent", (event) => {
  const { source } = /** @type {CustomEvent<Command>} */ (event).detail;
  if (!(source instanceof HTMLFormElement)) return;
  sentValues.set(source, serializeValues(new FormData(source)));
});

// On `window`, so that the listeners on `document` have handled the response first.
addEventListener("command:answered", (event) => {
  const { source, fields, answer } = /** @type {CustomEvent<Command>} */ (event).detail;
  const actions = queuedActions.get(source) ?? [];
  queuedActions.delete(source);
  if (answer.refused || !(source instanceof HTMLFormElement)) return;
  const field = source.querySelector("textarea.in-place");
  if (field instanceof HTMLTextAreaElement) {
    if (isChangedSinceSent(source)) touch(field);
    else if (String(fields.get("conflict_choice")).startsWith("theirs")) {
      showSavedText(source, field);
    }
  }
  for (const action of actions) runAfterSave(source, action);
});
