// The journal's editor: its draft, formatting buttons, images and preview.
import { enableImageUploads } from "../image-uploads.js";
import { type } from "../links/caret.js";
import { closeDialog } from "../live/dialog.js";
import { keepDraft } from "../live/drafts.js";
import { address, csrf } from "../live/page.js";
import "./saving.js";

const PREVIEW_AFTER = 300;

const form = document.getElementById("page-editor");
const { base, text, title, readers, written_as: writtenAs } = form.elements;
const preview = document.getElementById("preview");
const picker = form.querySelector("[type=file]");
const on = (selector, act) => {
  for (const button of form.querySelectorAll(selector)) button.addEventListener("click", () => act(button));
};

// A draft keeps the version it began from, or saving it next week would undo the week's edits.
const drafted = [title, text].some((field) => field.value !== field.defaultValue);
if (base && !(drafted && base.value)) base.value = base.dataset.version;
// It also keeps its author's role, since only a GM's draft has the page's comments.
if (!(drafted && writtenAs.value)) writtenAs.value = writtenAs.dataset.role;
form.querySelector("[data-restored]").hidden = !drafted;
form.addEventListener("input", () => {
  keepDraft(base ?? readers);
  keepDraft(writtenAs);
});

function forgetDraft() {
  for (const field of form.querySelectorAll("[data-draft]")) keepDraft(field, "");
}

on("[data-discard]", ({ dataset }) => {
  if (!confirm(dataset.question)) return;
  forgetDraft();
  location.replace(location.href.split("#")[0]);
});
form.addEventListener("submit", closeDialog);
form.addEventListener("command:answered", ({ detail }) => {
  if (!detail.answer.refused && readers) keepDraft(readers, "");
});

const selected = () => text.value.slice(text.selectionStart, text.selectionEnd);

function surround(before, after) {
  const [start, inner] = [text.selectionStart, selected().trimEnd()];
  type(text, before + inner + after, start, start + inner.length);
  text.setSelectionRange(start + before.length, start + before.length + inner.length);
}

on("[data-around]", ({ dataset }) => surround(dataset.around, dataset.around));
on("[data-link]", () => (selected() ? surround("[[", "]]") : type(text, "[[")));
on("[data-line]", ({ dataset }) => {
  const start = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
  type(text, text.value.slice(start, text.selectionEnd).replace(/^/gm, dataset.line), start);
});
text.addEventListener("keydown", (event) => {
  const mark = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && { b: "**", i: "*" }[event.key];
  if (!mark) return;
  event.preventDefault();
  surround(mark, mark);
});

// The file's name is left out: it could say more than the picture does.
enableImageUploads(form.id, (uid) => type(text, `\n![${picker.dataset.alt}](image:${uid})\n`, text.selectionEnd));

let timer, previewed;

async function showPreview() {
  if (!preview.checkVisibility() || previewed === text.value) return;
  const asked = text.value;
  const request = { method: "POST", headers: { "X-CSRFToken": csrf }, body: new URLSearchParams({ text: asked }), redirect: "manual" };
  const response = await fetch(address(preview.dataset.url), request).catch(() => null);
  const html = response?.ok && (await response.text());
  if (!html || asked !== text.value) return;
  previewed = asked;
  Idiomorph.morph(preview, html, { morphStyle: "innerHTML" });
}

function showLength() {
  const counter = form.querySelector("[data-length]");
  const limit = Number(counter.dataset.limit);
  counter.hidden = text.value.length < limit * 0.9;
  if (!counter.hidden) counter.textContent = [[...text.value].length, limit].map((n) => n.toLocaleString(document.documentElement.lang)).join(" / ");
}

text.addEventListener("input", () => {
  showLength();
  clearTimeout(timer);
  // A long page takes the server a while, so it waits for a longer pause.
  timer = setTimeout(showPreview, PREVIEW_AFTER + text.value.length / 100);
});
text.addEventListener("scroll", () => {
  preview.scrollTop = (text.scrollTop / (text.scrollHeight - text.clientHeight)) * (preview.scrollHeight - preview.clientHeight);
});
on("[data-preview]", (button) => {
  button.ariaPressed = button.ariaPressed === "false";
  showPreview();
});
addEventListener("resize", showPreview);
showLength();
showPreview();
