// Suggests commands after a leading `/`, recipients after `/w`, tables after `/roll`, names after `@`.
import { normalizeText } from "../finder/matching.js";
import { type } from "../links/caret.js";
import { suggestionSources } from "../links/suggest.js";
import { getTextField } from "./form.js";

const MAX_SUGGESTION_COUNT = 8;

/** @param {string} listId */
function listOptions(listId) {
  return [...document.querySelectorAll(`#${listId} option`)].map(
    (option) => /** @type {HTMLOptionElement} */ (option),
  );
}

/** @param {string} typed */
function filterCommands(typed) {
  return listOptions("composer-commands").filter(({ dataset }) =>
    dataset.names?.split(" ").some((name) => name.startsWith(normalizeText(typed.slice(1)))),
  );
}

/**
 * @param {string} typed Matched against the start of each word.
 * @param {string} listId
 */
function filterNames(typed, listId = "composer-names") {
  const query = normalizeText(typed);
  const options = listOptions(listId).filter(({ value }) =>
    ` ${normalizeText(value)}`.includes(` ${query}`),
  );
  // After a complete name, Enter sends the post.
  return options.every(({ value }) => normalizeText(value) === query) ? [] : options;
}

/**
 * @param {HTMLOptionElement} option
 * @param {number} index
 */
function renderOption({ value, label }, index) {
  const item = Object.assign(document.createElement("li"), { id: `suggested-${index}` });
  item.role = "option";
  item.dataset.name = value;
  item.append(
    Object.assign(document.createElement("bdi"), { textContent: value }),
    " ",
    Object.assign(document.createElement("span"), { className: "help", textContent: label }),
  );
  return item.outerHTML;
}

/**
 * @param {(textBeforeCaret: string) => string | undefined} findTyped The text to complete.
 * @param {(typed: string) => HTMLOptionElement[]} filterOptions
 * @param {(name: string) => string} formatName
 */
function addSource(findTyped, filterOptions, formatName) {
  suggestionSources.push({
    findTyped: (field) =>
      field === getTextField() ? findTyped(field.value.slice(0, field.selectionStart)) : undefined,
    loadOptions: async (typed) =>
      filterOptions(typed).slice(0, MAX_SUGGESTION_COUNT).map(renderOption).join(""),
    insertName(field, typed, name) {
      type(field, `${formatName(name)} `, field.selectionStart - typed.length);
    },
  });
}

/**
 * @param {string} text
 * @param {string} commandId The id of the command's option.
 */
function findTypedArgument(text, commandId) {
  const [, command, typed] = text.match(/^\s*\/(\S+) +@?([^\n]{0,60})$/) ?? [];
  const names = document.getElementById(commandId)?.dataset.names?.split(" ");
  return command && names?.includes(normalizeText(command)) ? typed : undefined;
}

addSource((text) => text.match(/^\s*(\/\p{L}*)$/u)?.[1], filterCommands, String);
addSource((text) => text.match(/(?<![\p{L}\p{N}])@([^@\n]{0,60})$/u)?.[1], filterNames, String);
// Quotation marks tell "Anne Marie" from a message to "Anne".
addSource(
  (text) => findTypedArgument(text, "command-whisper"),
  filterNames,
  (name) => (name.includes(" ") ? `"${name}"` : name),
);
addSource(
  (text) =>
    findTypedArgument(text, "command-roll") ?? findTypedArgument(text, "command-secret-roll"),
  // Enter must send dice, even if a table's name starts like them.
  (typed) => (/^(\d|d[\d%])/i.test(typed) ? [] : filterNames(typed, "composer-tables")),
  String,
);
