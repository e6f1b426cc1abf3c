// After `[[` in any textarea, offers the names of pages, characters and scenes. Other modules add sources.
import { address } from "../live/page.js";
import { placeOf, type } from "./caret.js";

const BEGUN = /\[\[([^[\]|\n]{0,60})$/;
const PAUSE = 80;
const GAP = 6;

const box = document.getElementById("suggestions");
const list = box.querySelector("[role=listbox]");
const status = box.querySelector("[role=status]");
let field, source, timer, asking;

const isOpen = () => list.matches(":popover-open");
const chosen = () => list.querySelector("[aria-selected=true]");

/**
 * @typedef {object} SuggestionSource
 * @property {(field: HTMLTextAreaElement) => string | undefined} findTyped The text to complete, which ends at the caret.
 * @property {(typed: string, signal: AbortSignal) => Promise<string | null>} loadOptions Their HTML, or null on a failure.
 * @property {(field: HTMLTextAreaElement, typed: string, name: string) => void} insertName
 * @property {number} [delayMs] The debounce delay.
 */

/** @type {SuggestionSource[]} The first whose `findTyped` matches is used. */
export const suggestionSources = [{
  delayMs: PAUSE,
  findTyped: (textarea) => textarea.value.slice(0, textarea.selectionStart).slice(-62).match(BEGUN)?.[1],
  loadOptions: (typed, signal) => fetch(address(`link/names/?${new URLSearchParams({ q: typed })}`), { signal, redirect: "manual" })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => null),
  insertName(textarea, typed, name) {
    const caret = textarea.selectionStart;
    // When an existing link is being retyped, the rest of its name goes too.
    const [rest, ending = "]]"] = textarea.value.slice(caret, caret + 200).match(/^[^[\]|\n]*(\]\]|\|(?=[^[\n]*\]\]))/) ?? [""];
    type(textarea, name + ending, caret - typed.length, caret + rest.length);
  },
}];

document.addEventListener("input", ({ target }) => {
  if (!target.matches("textarea")) return;
  const matchingSource = suggestionSources.find((candidate) => candidate.findTyped(target) !== undefined);
  if (matchingSource !== source) close();
  source = matchingSource;
  if (!source) return;
  field = target;
  clearTimeout(timer);
  if (source.delayMs) timer = setTimeout(ask, source.delayMs);
  else ask();
});

async function ask() {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const html = await source.loadOptions(source.findTyped(field) ?? "", signal);
  if (html === null || signal.aborted) return;
  list.innerHTML = html;
  list.children.length && source.findTyped(field) !== undefined ? open() : close();
}

function open() {
  // Outside a modal dialog, everything is inert.
  const home = field.closest("dialog") ?? document.querySelector("main");
  if (box.parentNode !== home) home.append(box);
  if (!isOpen()) list.showPopover();
  field.setAttribute("aria-controls", list.id);
  field.setAttribute("aria-autocomplete", "list");
  status.textContent = status.dataset.words;
  choose(list.firstElementChild);
  place();
}

function place() {
  if (!isOpen()) return;
  const caret = placeOf(field, Math.max(0, field.selectionStart - (source.findTyped(field) ?? "").length - 1));
  const fitsBelow = caret.bottom + list.offsetHeight + GAP < visualViewport.offsetTop + visualViewport.height;
  list.style.top = `${Math.max(GAP, fitsBelow ? caret.bottom + GAP : caret.top - list.offsetHeight - GAP)}px`;
  list.style.left = `${Math.max(GAP, Math.min(caret.left, visualViewport.width - list.offsetWidth - GAP))}px`;
}

function close() {
  clearTimeout(timer);
  asking?.abort();
  if (isOpen()) list.hidePopover();
  status.textContent = "";
  for (const name of ["controls", "autocomplete", "activedescendant"]) field?.removeAttribute(`aria-${name}`);
}

function choose(option) {
  for (const other of list.children) other.ariaSelected = other === option;
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function accept(option) {
  const typed = source.findTyped(field);
  close();
  // This dispatches `input`, so a command can be followed by its own suggestions.
  if (typed !== undefined) source.insertName(field, typed, option.dataset.name);
}

const KEYS = {
  ArrowDown: () => choose(chosen().nextElementSibling ?? list.firstElementChild),
  ArrowUp: () => choose(chosen().previousElementSibling ?? list.lastElementChild),
  Enter: () => accept(chosen()),
  Tab: () => accept(chosen()),
  Escape: close,
};

// Captured, so that Enter does not also send the post, nor Escape close the dialog.
addEventListener("keydown", (event) => {
  if (!isOpen()) return;
  if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) return close();
  if (!KEYS[event.key]) return;
  event.preventDefault();
  event.stopPropagation();
  KEYS[event.key]();
}, true);

// The field keeps the focus, and a phone its keyboard.
list.addEventListener("mousedown", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const option = target.closest("#suggestions [role=option]");
  if (option) accept(option);
  else if (isOpen() && target === field) close();
});
document.addEventListener("focusout", ({ target }) => target === field && close());
addEventListener("scroll", ({ target }) => target === list || place(), true);
visualViewport.addEventListener("resize", place);
