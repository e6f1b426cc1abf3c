// A field with `data-draft="key"` keeps what was typed in it through a reload, until it is sent.
import { findBaseInput } from "./edit-bases.js";
import { campaignUrl, seat } from "./page.js";
import { touch } from "./patch.js";

const key = (name) => `draft ${campaignUrl} ${seat} ${name}`;
// The draft that each field shows.
const shown = new WeakMap();
// This tab's, by key. Another tab may use the same field for a text of its own.
const own = new Map();

export function keep(name, text) {
  own.set(key(name), text);
  if (text) localStorage.setItem(key(name), text);
  else localStorage.removeItem(key(name));
}

export function kept(name) {
  own.set(key(name), own.get(key(name)) || localStorage.getItem(key(name)));
  return own.get(key(name)) ?? "";
}

// Checkboxes with one name share one draft, so the selections of two tabs are never merged.
function readValue(field) {
  return field.type === "checkbox" ? new FormData(field.form).getAll(field.name).join(" ") : field.value;
}

function writeValue(field, text) {
  if (field.type === "checkbox") field.checked = text.split(" ").includes(field.value);
  else field.value = text;
}

const getDefaultValue = (field) => (field.type === "checkbox" ? "" : field.defaultValue);

export function keepDraft(field, text) {
  if (!field.dataset.draft) return;
  text ??= readValue(field);
  const draft = text === getDefaultValue(field) ? "" : text;
  keep(field.dataset.draft, draft);
  // A draft keeps its base, or saving it later would revert the edits made since.
  const baseInput = findBaseInput(field.form, field.name);
  if (baseInput) keep(`${field.dataset.draft} base`, draft && baseInput.value);
}

/** Add `text` to the draft `name`. Return whether a field of this page displays that draft. */
export function appendToDraft(name, text) {
  const field = document.querySelector(`[data-draft="${CSS.escape(name)}"]`);
  keep(name, [kept(name), text].filter(Boolean).join(field?.matches("input") ? " " : "\n"));
  if (!field) return false;
  writeValue(field, kept(name));
  touch(field);
  return true;
}

function restore() {
  for (const field of document.querySelectorAll("[data-draft]")) {
    const [was, name] = [shown.get(field), field.dataset.draft];
    if (was === name) continue;
    shown.set(field, name);
    // A morph may give a field another subject, with other readers.
    if (was) writeValue(field, getDefaultValue(field));
    if (!kept(name)) continue;
    writeValue(field, kept(name));
    const baseInput = findBaseInput(field.form, field.name);
    if (baseInput) baseInput.value = kept(`${name} base`) || baseInput.value;
    touch(field);
  }
}

restore();
document.addEventListener("live:patched", restore);
document.addEventListener("dialog:shown", restore);
document.addEventListener("input", ({ target }) => keepDraft(target));
// Another tab has sent this very text.
addEventListener("storage", ({ key, oldValue, newValue }) => newValue || own.get(key) !== oldValue || own.delete(key));
addEventListener("pagehide", () => own.forEach((text, name) => text && localStorage.setItem(name, text)));
