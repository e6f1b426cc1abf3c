// Uploads the chosen or dropped files as one stream of chunks, after a list of their paths and sizes.
import { postForm, runJob } from "./jobs.js";
import { Refusal } from "./meter.js";

/** @typedef {{ path: string, file: Blob }} PathFile */

const form = document.getElementById("import");
if (form instanceof HTMLFormElement) initializeForm(form);

/** @param {HTMLFormElement} form */
function initializeForm(form) {
  const dropZone = /** @type {HTMLElement} */ (form.querySelector(".drop-zone"));
  form.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) uploadChosenFiles(form, target);
  });
  // On a slow link, files can be chosen before this module runs.
  for (const input of form.querySelectorAll("input")) uploadChosenFiles(form, input);
  // The whole page accepts a drop, because the browser would otherwise open the file.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropZone.toggleAttribute("data-local-dragging", true);
  });
  document.addEventListener("dragleave", () => dropZone.removeAttribute("data-local-dragging"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dropZone.removeAttribute("data-local-dragging");
    // The items are readable only during the event.
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    uploadFiles(form, readEntries(form, entries));
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 */
function uploadChosenFiles(form, input) {
  if (!input.files?.length) return;
  const files = [...input.files].map((file) => ({
    path: file.webkitRelativePath || file.name,
    file,
  }));
  input.value = "";
  uploadFiles(form, Promise.resolve(files));
}

/**
 * The server ignores these too. Omitting them saves uploading a whole `.git`.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
function isIgnoredName(form, name) {
  return (
    name.startsWith(".") || (form.dataset.ignored ?? "").split(" ").includes(name.toLowerCase())
  );
}

/**
 * @param {HTMLFormElement} form
 * @param {FileSystemEntry[]} entries
 * @returns {Promise<PathFile[]>}
 */
async function readEntries(form, entries) {
  const files = [];
  for (const entry of entries.filter(({ name }) => !isIgnoredName(form, name))) {
    if (entry.isFile) {
      const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
      const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
      files.push({ path: entry.fullPath.slice(1), file });
      continue;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // Each call returns some of the entries.
    for (;;) {
      const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (!children.length) break;
      files.push(...(await readEntries(form, children)));
    }
  }
  return files;
}

/**
 * A file of a type that is not imported is sent empty, so that the report still names it.
 * @param {HTMLFormElement} form
 * @param {PathFile[]} files
 */
function selectFiles(form, files) {
  const suffixes = (form.dataset.suffixes ?? "").split(" ");
  return files
    .filter(({ path }) => !path.split("/").some((name) => isIgnoredName(form, name)))
    .map(({ path, file }) => {
      const isSupported = suffixes.some((suffix) => path.toLowerCase().endsWith(suffix));
      return { path, file: isSupported ? file : new Blob() };
    });
}

/**
 * @param {HTMLFormElement} form
 * @param {Promise<PathFile[]>} pendingFiles
 */
function uploadFiles(form, pendingFiles) {
  runJob(form, async (meter) => {
    meter.show(form.dataset.sending);
    const files = selectFiles(form, await pendingFiles);
    if (!files.length) throw new Refusal(form.dataset.empty);
    const stream = new Blob(files.map(({ file }) => file));
    const entries = JSON.stringify(files.map(({ path, file }) => [path.toWellFormed(), file.size]));
    const urls = await postForm(form, form.action, { size: String(stream.size), entries });
    const chunkSize = Number(form.dataset.chunk);
    for (let offset = 0; offset < stream.size; offset += chunkSize) {
      meter.show(form.dataset.sending, offset / stream.size);
      await postForm(form, urls.chunk, {
        offset: String(offset),
        chunk: stream.slice(offset, offset + chunkSize),
      });
    }
    await postForm(form, urls.finish);
    return urls.progress;
  });
}
