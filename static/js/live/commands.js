// Turns buttons and forms with `data-do` into commands. docs/contributing/architecture.md lists the attributes.
import { sendResolvingConflicts } from "./conflicts.js";
import { view } from "./connection.js";
import { closeDialog, showDialog } from "./dialog.js";
import { keepDraft } from "./drafts.js";
import { advanceBases, collectBases } from "./edit-bases.js";
import { emit, isStill } from "./page.js";
import { release, touch } from "./patch.js";
import { clearRefusedToast, toast } from "./toasts.js";

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-do], [data-view]");
  if (!button) return;
  event.preventDefault();
  if (button.dataset.do) run(button, button.dataset.do, collectBases(button.form));
  else view(button.dataset.view);
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.do) return;
  event.preventDefault();
  const fields = new FormData(event.target, event.submitter);
  run(event.target, event.target.dataset.do, event.target.matches("[data-patch]") ? changedOnly(event.target, fields) : fields);
});

/** Sending only what was changed lets two people edit different fields of one thing. */
function changedOnly(form, fields) {
  for (const field of form.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    const ticked = field.matches("[type=checkbox], [type=radio]");
    if (field.matches("[type=radio]:not(:checked)")) continue;
    const first = field.options && ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]);
    const changed = ticked ? field.checked !== field.defaultChecked : field.value !== (first?.value ?? field.defaultValue);
    if (!changed) fields.delete(field.name);
    else if (ticked && !field.checked) fields.set(field.name, "false");
  }
  return fields;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-quick]") && !target.value) clearRefusal(target.form);
});

document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-autosend]")) return;
  target.form.elements.changed_field?.setAttribute("value", target.name);
  target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const { target, key, shiftKey, ctrlKey, metaKey } = event;
  if (key !== "Enter" || !target.matches("form[data-do] textarea")) return;
  if (!(ctrlKey || metaKey || (target.matches("[data-enter]") && !shiftKey))) return;
  event.preventDefault();
  target.form.requestSubmit();
});

/** Send `command`, a name and perhaps a query, for the button or form `source`. */
export async function run(source, command, fields) {
  const question = source.dataset.confirm;
  const quick = source.querySelector("[data-quick]");
  const repeats = quick || source.matches("[data-autosend]");
  if ((source.ariaBusy && !repeats) || (question && !confirm(question))) return;

  const [name, query] = command.split("?");
  for (const [field, value] of new URLSearchParams(query)) fields.append(field, value);
  for (const [field, value] of [...fields]) if (value instanceof File && !value.name) fields.delete(field);
  const sent = { name, fields, source };
  const typed = quick?.value;
  if (quick) {
    // From here on the outbox stores the text, and the draft is free for the next one.
    quick.value = "";
    keepDraft(quick);
  }
  clearRefusal(source);
  clearRefusedToast();
  source.ariaBusy = "true";
  emit(source, "command:sent", sent);

  const answer = await sendResolvingConflicts(name, fields, source);
  source.ariaBusy = null;
  if (answer.refused) refuse(source, answer, quick, typed);
  else accept(source, fields, answer, quick);
  if (emit(source, "command:answered", Object.assign(sent, { answer }))) follow(answer);
}

function accept(source, fields, answer, quick) {
  if (!quick && source.elements) {
    // A field that was typed in again since it was sent is still its author's.
    const settled = [...source.elements].filter((field) => !isText(field) || field.value === fields.get(field.name));
    release(settled);
    for (const field of settled) keepDraft(field, "");
    if (source.matches("[data-keep], [data-autosend]")) advanceBases(source, answer.bases);
    else source.reset();
  }
  if (source.closest("dialog") && !answer.dialog && !source.closest("[data-stay]")) closeDialog();
}

const isText = (field) => field.matches("textarea, input[type=text]");

function follow(answer) {
  if (answer.dialog) showDialog(answer.dialog);
  if (answer.refused) return;
  if (answer.notice) toast(answer.notice, { undo: answer.undo });
  if (answer.view) view(answer.view);
  if (answer.go) location.assign(answer.go);
  else if (isStill && !answer.dialog && !answer.notice) location.reload();
}

function refuse(source, { refused, field, dialog }, quick, typed) {
  if (quick) {
    quick.value = [typed, quick.value].filter(Boolean).join(quick.matches("textarea") ? "\n" : " ");
    touch(quick);
    keepDraft(quick);
  }
  if (dialog) return;
  if (!source.elements || !source.checkVisibility()) return toast(refused, { refused: true });
  const error = Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: refused });
  error.dataset.local = "";
  source.append(error);
  error.scrollIntoView({ block: "nearest" });
  source.querySelector(`[name="${field}"]`)?.setAttribute("aria-invalid", "true");
}

function clearRefusal(source) {
  source.querySelector(":scope > .error")?.remove();
  for (const field of source.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}
