// Uploads the images that are picked, pasted or dropped in a form, and defers its submission.
import { send } from "./live/outbox.js";
import { toast, words } from "./live/toasts.js";

/**
 * @param {File} file
 * @returns {Promise<string | undefined>} The image's uid, unless it was rejected.
 */
async function uploadImage(file) {
  const fields = new FormData();
  fields.set("picture", file);
  const { uid, refused } = await send("page.upload", fields);
  if (!uid) toast(refused ?? words.gone, { refused: true });
  return uid;
}

/**
 * @param {Event} event A `paste` or `drop` event.
 * @returns {File[]}
 */
function listTransferredFiles(event) {
  const transfer = Reflect.get(event, "clipboardData") ?? Reflect.get(event, "dataTransfer");
  // A word processor puts a picture of the copied text beside the text.
  return transfer.getData("text/plain") ? [] : [...transfer.files];
}

/**
 * The listeners are on the document, because a live update can replace the form.
 * @param {string} formId A form with a file input, a `[data-pick]` button and a `<progress>`.
 * @param {(uid: string) => void} insertImage Called for each uploaded image.
 */
export function enableImageUploads(formId, insertImage) {
  let pendingUploadCount = 0;
  let deferredSubmit = /** @type {SubmitEvent | null} */ (null);

  /**
   * A failed upload cancels the deferred submission.
   * @param {HTMLFormElement} form
   * @param {File[]} files
   */
  async function uploadFiles(form, files) {
    const progress = /** @type {HTMLElement} */ (form.querySelector("progress"));
    let isComplete = true;
    pendingUploadCount += 1;
    progress.toggleAttribute("data-local-uploading", true);
    for (const file of files) {
      const uid = await uploadImage(file);
      if (uid) insertImage(uid);
      else isComplete = false;
    }
    pendingUploadCount -= 1;
    if (!isComplete) deferredSubmit = null;
    if (pendingUploadCount) return;
    progress.toggleAttribute("data-local-uploading", false);
    if (!deferredSubmit) return;
    const { submitter } = deferredSubmit;
    deferredSubmit = null;
    form.requestSubmit(submitter?.isConnected ? submitter : null);
  }

  /**
   * @param {string} type
   * @param {(event: Event, form: HTMLFormElement, picker: HTMLInputElement) => void} listener
   */
  function addFormListener(type, listener) {
    const handleEvent = (/** @type {Event} */ event) => {
      const form = event.target instanceof Element && event.target.closest(`#${formId}`);
      if (!(form instanceof HTMLFormElement)) return;
      const picker = form.querySelector("[type=file]");
      if (picker instanceof HTMLInputElement) listener(event, form, picker);
    };
    addEventListener(type, handleEvent, true);
  }

  addFormListener("click", ({ target }, _form, picker) => {
    if (/** @type {Element} */ (target).closest("[data-pick]")) picker.click();
  });
  addFormListener("change", ({ target }, form, picker) => {
    if (target !== picker) return;
    uploadFiles(form, [...(picker.files ?? [])]);
    picker.value = "";
  });
  addFormListener("dragover", (event) => {
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    if (dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  for (const type of ["paste", "drop"]) {
    addFormListener(type, (event, form) => {
      const files = listTransferredFiles(event);
      if (!files.length) return;
      event.preventDefault();
      uploadFiles(form, files);
    });
  }
  addFormListener("submit", (event) => {
    if (!pendingUploadCount) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    deferredSubmit = /** @type {SubmitEvent} */ (event);
  });
}
