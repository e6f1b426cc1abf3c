// Morphs HTML that is not divided into components: a dialog, or a page that is rendered once.
import { findBaseInput } from "./edit-bases.js";
import { processHtmx } from "./htmx-loading.js";
import { patch } from "./patch.js";

const CONTROLS = "[data-do], input, select, option, textarea";
const FOCUSED_TEXT_FIELD = ":is(textarea, input:not([type=checkbox], [type=radio])):focus";

/** @type {Map<string, string>} */
const idsByKey = new Map();

/** @param {Element} control */
function getControlKey(control) {
  const command = control.closest("[data-do]")?.getAttribute("data-do");
  const name = control.closest("[name]")?.getAttribute("name");
  const isChoice = control.matches("option, [type=checkbox], [type=radio]");
  return [control.tagName, command, name, isChoice && control.getAttribute("value")].join(" ");
}

/**
 * Without ids, a morph matches by index, and could give a checked box the label of another.
 * @param {ParentNode} root
 * @param {string} prefix
 */
function assignControlIds(root, prefix) {
  const usedKeys = new Set();
  for (const control of root.querySelectorAll(CONTROLS)) {
    let key = `${prefix} ${getControlKey(control)}`;
    while (usedKeys.has(key)) key += "+";
    usedKeys.add(key);
    const id = idsByKey.get(key) ?? `control-${idsByKey.size}`;
    idsByKey.set(key, id);
    if (!control.hasAttribute("id")) control.setAttribute("id", id);
  }
}

/**
 * @param {Element} container An element with an id.
 * @param {string} html Its new content.
 * @param {string} frozenSelector Elements that are either removed or left exactly as they are.
 */
export function morphContent(container, html, frozenSelector) {
  const template = document.createElement("template");
  template.innerHTML = html;
  assignControlIds(container, container.id);
  assignControlIds(template.content, container.id);
  const frozenElements = [...container.querySelectorAll(frozenSelector)];
  const focusedField = /** @type {HTMLInputElement | null} */ (
    container.querySelector(FOCUSED_TEXT_FIELD)
  );
  if (focusedField) {
    // A base must keep matching the text that its field shows.
    const baseInput = findBaseInput(focusedField.form, focusedField.name);
    frozenElements.push(focusedField, baseInput ?? focusedField);
  }
  for (const element of frozenElements) element.setAttribute("data-local-frozen", "");
  patch([["fill", container.id, template.innerHTML]]);
  for (const element of frozenElements) element.removeAttribute("data-local-frozen");
  processHtmx(container);
}
