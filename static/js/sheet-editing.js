// Editing a sheet in place. Editors are the browser's own elements, so no update disturbs them.
import { advanceBases } from "./live/edit-bases.js";
import { adderOf, change, chapterOf, moveBy, rowAfter, rowOf } from "./sheet-rows.js";
import { isChangedSinceSent, runAfterSave, serializeValues } from "./sheet-save-queue.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const editors = new Map();
const typedIn = (form) => serializeValues(new FormData(form));
const isChanged = (editor) => typedIn(editor.form) !== editor.opened;
const editorAt = (element) => [...editors.values()].find((editor) => editor.item.contains(element));

function open(row) {
  const { entry, token, bases, wording, note, secrecy } = row.dataset;
  const { chapter } = chapterOf(row).dataset;
  if (!editors.has(entry)) {
    const item = document.getElementById("entry-editor").content.firstElementChild.cloneNode(true);
    const form = item.querySelector("form");
    item.id = `editing-${entry}`;
    for (const [name, value] of Object.entries({ entry, chapter, wording, note, secrecy })) form.elements[name].value = value;
    advanceBases(form, Object.fromEntries(bases.split("&").map((base) => [base.split("=")[0], base])));
    form.elements.prose.checked = row.matches(".is-prose");
    editors.set(entry, { entry, token, item, form, opened: typedIn(form) });
    place(editors.get(entry));
  }
  editors.get(entry).form.elements.wording.focus();
}

/** Keep an editor with its entry wherever that goes, or on the page if it is gone. */
function place({ entry, item }) {
  const row = rowOf(entry);
  row?.setAttribute("data-local-editing", "");
  if (row && row.nextElementSibling !== item) row.after(item);
  else if (!item.isConnected) document.querySelector(".sheet-body").append(item);
}

function close({ entry, item }) {
  const focused = item.contains(document.activeElement);
  editors.delete(entry);
  item.remove();
  rowOf(entry)?.removeAttribute("data-local-editing");
  if (focused) rowOf(entry)?.querySelector(".grip").focus();
}

function remove(editor) {
  runAfterSave(editor.form, () => {
    close(editor);
    change("truth.remove", { entry: editor.entry, base: new FormData(editor.form).getAll("base").join("&") });
  });
}

const cancel = (editor) => runAfterSave(editor.form, () => close(editor));

/** A changed editor stays until the server has its text. */
function save(editor) {
  runAfterSave(editor.form, () => {
    if (!isChanged(editor)) close(editor);
    else if (editor.form.elements.wording.value.trim()) editor.form.requestSubmit();
    else remove(editor);
  });
}

/** Close `editor`, unless it was changed after `sentFields` were sent. */
function finishSave(editor, sentFields) {
  if (!isChangedSinceSent(editor.form)) return close(editor);
  editor.opened = serializeValues(sentFields);
  if (sentFields.has("prose")) return;
  // Each further line that was sent is now a truth of its own.
  const { wording } = editor.form.elements;
  const storedLines = sentFields.get("wording").trim().split("\n").slice(1);
  if (storedLines.length) wording.value = wording.value.split("\n").filter((line) => !storedLines.includes(line)).join("\n");
}

/** Replace each saved prose adder. Text typed after it was sent moves to the new entry's editor. */
function replaceSavedProseAdders() {
  for (const form of all(".writes-prose[data-saved-entry]")) {
    const row = rowOf(form.dataset.savedEntry);
    if (!row) continue;
    const { wording, secrecy } = form.elements;
    const previousFocus = document.activeElement;
    if (isChangedSinceSent(form)) {
      open(row);
      const editor = editors.get(row.dataset.entry);
      editor.form.elements.wording.value = wording.value;
      editor.form.elements.wording.setSelectionRange(wording.selectionStart, wording.selectionEnd);
      editor.form.elements.secrecy.value = Math.max(secrecy.value, row.dataset.secrecy);
      if (!form.contains(previousFocus)) previousFocus.focus();
      if (form.dataset.isSaveQueued) save(editor);
    }
    form.closest("li").remove();
  }
}

/** A field for new entries among the old ones; they go ahead of `before`. */
function insertAdder(chapter, before) {
  const item = Object.assign(document.createElement("li"), { id: `adding-${performance.now()}`, className: "inserted" });
  const form = item.appendChild(adderOf(chapter).cloneNode(true));
  item.dataset.local = "";
  form.reset();
  form.dataset.do += `&before=${before?.dataset.entry ?? ""}`;
  chapter.querySelector("ul").insertBefore(item, before ?? null);
  return form;
}

function addAfter(row, secrecy) {
  const next = rowAfter(row);
  const form = next ? insertAdder(chapterOf(row), next) : adderOf(chapterOf(row));
  // What follows a secret is most likely one too.
  if (secrecy > form.elements.secrecy.value) form.elements.secrecy.value = secrecy;
  form.elements.secrecy.dispatchEvent(new Event("input", { bubbles: true }));
  form.elements.wording.focus();
}

function addProse(button) {
  const form = insertAdder(chapterOf(button));
  const { wording } = form.elements;
  form.dataset.do += "&prose=on";
  form.classList.add("writes-prose");
  form.dataset.keep = "";
  wording.placeholder = wording.ariaLabel = button.dataset.addProse;
  for (const name of ["data-enter", "data-quick"]) wording.removeAttribute(name);
  wording.focus();
}

function leaveAllBut(element) {
  for (const editor of editors.values()) if (!editor.item.contains(element) && !editor.refused) save(editor);
  for (const item of all(".inserted")) if (!item.contains(element) && !item.querySelector("textarea").value && !item.querySelector("[aria-busy]")) item.remove();
}

function goBy(from, step) {
  const stops = all("[data-entry], [data-chapter] .sheet-adder");
  const stop = stops[stops.indexOf(from) + step];
  if (!stop) return;
  if (stop.dataset.entry) open(stop);
  else stop.elements.wording.focus();
  leaveAllBut(document.activeElement);
}

const acts = {
  up: ({ entry }) => rowOf(entry) && moveBy(rowOf(entry), -1),
  down: ({ entry }) => rowOf(entry) && moveBy(rowOf(entry), 1),
  cancel,
  remove,
  save,
};

document.addEventListener("click", ({ target }) => {
  if (target.closest("dialog")) {
    if (target.matches("[data-settles][data-close]")) settle(target);
    return;
  }
  const act = target.closest("[data-act]")?.dataset.act;
  if (act) return acts[act](editorAt(target));
  // A selection that began in an editor may end outside it.
  const inside = editorAt(document.activeElement) ? document.activeElement : target;
  const row = target.closest("a, .trace") ? null : target.closest("[data-entry]");
  leaveAllBut(inside);
  if (row && (getSelection().isCollapsed || target.closest(".grip"))) open(row);
  else if (target.matches("[data-add-prose]")) addProse(target);
});

/** Whether an arrow has no line left to go to in this field. */
function leavesField(field, step) {
  const oneLine = field.scrollHeight < 2.2 * parseFloat(getComputedStyle(field).lineHeight);
  return oneLine || field.selectionStart === (step < 0 ? 0 : field.value.length);
}

function onKey({ key, altKey, shiftKey, ctrlKey, metaKey, target }) {
  const editor = editorAt(target);
  const adder = target.closest("[data-chapter] .sheet-adder");
  const from = editor ? rowOf(editor.entry) : adder;
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  const isProse = editor?.form.elements.prose.checked && target.name === "wording" && !ctrlKey && !metaKey;
  if (key === "Escape" && editor) cancel(editor);
  else if (key === "Escape" && adder?.closest(".inserted")) adder.closest(".inserted").remove();
  else if (step && altKey && editor) acts[step < 0 ? "up" : "down"](editor);
  else if (step && from && !shiftKey && target.name === "wording" && leavesField(target, step)) goBy(from, step);
  else if (key === "Enter" && editor && target.matches("textarea, input") && !shiftKey && !isProse) {
    if (from) addAfter(from, editor.form.elements.secrecy.value);
    save(editor);
  } else return false;
  return true;
}

// On the way down, so that a key handled here does not also send the form.
document.addEventListener("keydown", (event) => {
  if (!onKey(event)) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("keyup", ({ key, target }) => key === "Tab" && !target.closest("dialog") && leaveAllBut(target));

document.addEventListener("submit", (event) => {
  const { wording } = event.target.elements;
  if (!event.target.matches(".sheet-adder") || !wording || wording.value.trim()) return;
  event.preventDefault();
  event.stopPropagation();
  wording.focus();
}, { capture: true });

// A second `truth.add` would duplicate the passage.
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".writes-prose:is([aria-busy], [data-saved-entry])")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.dataset.isSaveQueued = "true";
}, { capture: true });

document.addEventListener("command:sent", ({ detail: { name, source, fields } }) => {
  if (name !== "chapter.remove") return;
  // An open editor hides its row, so its author saw only the version that it opened with.
  const parts = [chapterOf(source), ...chapterOf(source).querySelectorAll("[data-entry]")];
  fields.set("seen", parts.map(({ dataset }) => editors.get(dataset.entry)?.token ?? dataset.token).join(" "));
});

function settle(button) {
  if (editors.has(button.dataset.settles)) close(editors.get(button.dataset.settles));
}

document.addEventListener("command:answered", ({ detail: { name, source, fields, answer } }) => {
  const editor = editorAt(source);
  if (editor) editor.refused = Boolean(answer.refused);
  if (answer.refused) return;
  if (editor) finishSave(editor, fields);
  else if (source.matches("[data-settles]")) settle(source);
  else if (source.matches(".writes-prose")) {
    source.dataset.savedEntry = answer.uid;
    replaceSavedProseAdders();
  } else if (name === "character.portrait") source.reset?.();
  else if (name === "chapter.add") focusChapter(answer.uid);
});

// The new chapter may arrive before its answer or after it.
let awaited = "";

function focusChapter(chapter = awaited) {
  const section = document.getElementById(`chapter-${chapter}`);
  const idle = document.activeElement.matches(".new-chapter :is(:placeholder-shown, button)");
  awaited = section ? "" : chapter;
  if (section && idle) adderOf(section).elements.wording.focus();
}

const addersInUse = () => all("form.sheet-adder").filter((form) => form.elements.wording?.value.trim());

/** Its chapter is gone, so what was being typed will go at the end of the sheet. */
function rescue(form) {
  const item = Object.assign(document.createElement("li"), { className: "inserted" });
  item.dataset.local = "";
  form.dataset.do = form.dataset.do.replace(/&(chapter|before)=\w*/g, "");
  item.append(form);
  document.querySelector(".sheet-body").append(item);
}

let focused, adding;
document.addEventListener("live:patching", () => ([focused, adding] = [document.activeElement, addersInUse()]));
document.addEventListener("live:patched", () => {
  for (const form of adding) if (!form.isConnected) rescue(form);
  for (const editor of editors.values()) place(editor);
  if (focused.closest(".sheet-editor, .inserted")) focused.focus();
  replaceSavedProseAdders();
  focusChapter();
});

addEventListener("beforeunload", (event) => {
  const field = document.activeElement;
  const inPlace = field.matches(".in-place") && field.value !== field.defaultValue ? [field.form] : [];
  const edited = [...editors.values()].filter(isChanged).map((editor) => editor.form);
  if ([...edited, ...inPlace, ...addersInUse()].some((form) => !form.ariaBusy || isChangedSinceSent(form))) event.preventDefault();
});
