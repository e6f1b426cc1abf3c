// Sends a command, and asks its author to resolve an edit conflict. See `campaigns/edits.py`.
import { send } from "./outbox.js";

/** @typedef {{ refused?: string, dialog?: string, bases?: Record<string, string> }} Answer */

/**
 * @param {Answer} answer
 * @returns {HTMLDialogElement | null}
 */
function parseConflictDialog(answer) {
  const template = document.createElement("template");
  template.innerHTML = answer.dialog ?? "";
  return template.content.querySelector("dialog[data-conflict]");
}

/**
 * Open `dialog` above any other, so that the form keeps its text and files.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>} The value of the pressed button, or "" on dismissal.
 */
async function promptChoice(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return dialog.returnValue;
}

/**
 * Like `send`. A dismissed conflict resolves as a rejection that has no dialog.
 * @param {string} name
 * @param {FormData | URLSearchParams} fields
 * @param {Element} [source]
 * @returns {Promise<Answer>}
 */
export async function sendResolvingConflicts(name, fields, source) {
  return resolveConflicts(await send(name, fields, source), name, fields, source);
}

/**
 * If `answer` is a conflict, prompt for a choice and send the command again with it.
 * @param {Answer} answer
 * @param {string} name
 * @param {FormData | URLSearchParams} fields
 * @param {Element} [source]
 * @returns {Promise<Answer>}
 */
export async function resolveConflicts(answer, name, fields, source) {
  const dialog = parseConflictDialog(answer);
  if (!dialog) return answer;
  const choice = await promptChoice(dialog);
  if (!choice) return { refused: answer.refused };
  fields.set("conflict_choice", choice);
  return sendResolvingConflicts(name, fields, source);
}

// The dialog displays saved text, so it depends on access to the page.
document.addEventListener("live:patched", () => {
  const dialog = document.querySelector("dialog[data-conflict]");
  if (dialog instanceof HTMLDialogElement && document.getElementById("gone")) dialog.close();
});
