// The parts of a draft that are not fields: its images, the post it answers, the roll it narrates.
import { enableImageUploads } from "../image-uploads.js";
import { keep, kept } from "../live/drafts.js";
import { address, emit } from "../live/page.js";
import {
  addClickListener,
  FORM_ID,
  findForm,
  focusTextField,
  getTextField,
  getVoiceField,
  selectVoice,
} from "./form.js";

/**
 * @typedef {object} Attachments
 * @property {string[]} imageUids
 * @property {{uid: string, label: string, isWhisper: boolean}} [reply]
 * @property {string} [resolutionUid] Undefined follows the verdict on screen; empty is none.
 */

const DRAFT_NAME = "post-attachments";
const MAX_LABEL_LENGTH = 140;

/** @type {Attachments} */
let attachments = { imageUids: [], ...JSON.parse(kept(DRAFT_NAME) || "{}") };
/** @type {WeakMap<object, Attachments>} */
const attachmentsByCommand = new WeakMap();
let voiceBeforeNarration = "";

/** @param {Partial<Attachments>} changes */
function updateAttachments(changes) {
  attachments = { ...attachments, ...changes };
  const { imageUids, reply, resolutionUid } = attachments;
  const isEmpty = !imageUids.length && !reply && resolutionUid === undefined;
  keep(DRAFT_NAME, isEmpty ? "" : JSON.stringify(attachments));
  renderAttachments();
}

function findVerdictUid() {
  return document.querySelector("[data-narrate]")?.getAttribute("data-narrate") ?? undefined;
}

function getResolutionUid() {
  return attachments.resolutionUid ?? findVerdictUid() ?? "";
}

/** @param {Element} entry */
function formatEntryLabel(entry) {
  const parts = [entry.querySelector("header b"), entry.querySelector(".prose, .retracted")];
  const texts = parts.map((part) => part?.textContent?.trim()).filter(Boolean);
  return texts.join(" · ").slice(0, MAX_LABEL_LENGTH);
}

/** @param {string} uid */
function buildThumbnail(uid) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("composer-image"));
  const button = /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
  button.dataset.removeImage = uid;
  button.querySelector("img")?.setAttribute("src", address(`images/${uid}.webp`));
  return button;
}

function renderAttachments() {
  const form = findForm();
  if (!form) return;
  const { imageUids, reply } = attachments;
  form.toggleAttribute("data-local-reply", Boolean(reply));
  form.toggleAttribute("data-local-whisper-reply", Boolean(reply?.isWhisper));
  form.toggleAttribute("data-local-verdict", Boolean(getResolutionUid()));
  form.querySelector(".composer-reply bdi")?.replaceChildren(reply?.label ?? "");
  const thumbnails = /** @type {HTMLElement} */ (form.querySelector(".composer-images"));
  if (thumbnails.dataset.uids === imageUids.join()) return;
  thumbnails.dataset.uids = imageUids.join();
  thumbnails.replaceChildren(...imageUids.map(buildThumbnail));
}

/** Follow an edit or a retraction of the post that the draft answers. */
function refreshReplyLabel() {
  const { reply } = attachments;
  const entry = reply && document.getElementById(`e-${reply.uid}`);
  if (!reply || !entry || formatEntryLabel(entry) === reply.label) return;
  updateAttachments({ reply: { ...reply, label: formatEntryLabel(entry) } });
}

/** The verdict's button changes the voice for one post. */
function restoreVoice() {
  const isUntouched = getVoiceField().value === "narration" && !getTextField().value;
  if (voiceBeforeNarration && isUntouched) selectVoice(voiceBeforeNarration);
  voiceBeforeNarration = "";
}

/** @param {string[]} imageUids */
function setImages(imageUids) {
  updateAttachments({ imageUids });
  emit(document, "composer:images", findForm());
}

enableImageUploads(FORM_ID, (uid) => setImages([...attachments.imageUids, uid]));

addClickListener("[data-remove-image]", ({ dataset }) => {
  setImages(attachments.imageUids.filter((uid) => uid !== dataset.removeImage));
  focusTextField();
});

addClickListener("[data-reply]", (button) => {
  const entry = /** @type {HTMLElement} */ (button.closest(".entry"));
  const isWhisper = entry.matches(".post-whisper");
  const uid = entry.id.slice("e-".length);
  updateAttachments({ reply: { uid, label: formatEntryLabel(entry), isWhisper } });
  if (isWhisper) {
    // The next whisper must not go to the recipients of an earlier one.
    for (const box of document.querySelectorAll(".composer-hearers :checked")) {
      /** @type {HTMLElement} */ (box).click();
    }
    selectVoice("whisper");
  }
  focusTextField();
});

addClickListener("[data-cancel-reply]", () => {
  updateAttachments({ reply: undefined });
  focusTextField();
});

addClickListener("[data-original]", ({ dataset }, event) => {
  const entry = document.getElementById(dataset.original ?? "");
  if (!entry) return;
  event.preventDefault();
  entry.scrollIntoView({ block: "center" });
  entry.tabIndex = -1;
  entry.focus({ preventScroll: true });
});

addClickListener("[data-narrate]", ({ dataset }) => {
  updateAttachments({ resolutionUid: getTextField().value ? dataset.narrate : undefined });
  voiceBeforeNarration ||= getVoiceField().value;
  selectVoice("narration");
  focusTextField();
});

addClickListener("[data-detach-verdict]", () => {
  updateAttachments({ resolutionUid: "" });
  focusTextField();
});

// A draft keeps its roll, even if the GM settles the resolution before it is sent.
document.addEventListener("input", ({ target }) => {
  if (target !== getTextField()) return;
  const resolutionUid = attachments.resolutionUid ?? findVerdictUid();
  updateAttachments({ resolutionUid: getTextField().value ? resolutionUid : undefined });
});

document.addEventListener("formdata", (event) => {
  if (event.target !== findForm()) return;
  const { formData } = /** @type {FormDataEvent} */ (event);
  const { imageUids, reply } = attachments;
  for (const uid of imageUids) formData.append("images", uid);
  if (reply) formData.set("reply_to", reply.uid);
  // The server addresses it to the seats of the original.
  if (reply?.isWhisper) formData.delete("to");
  if (getVoiceField().value === "narration") formData.set("resolution", getResolutionUid());
});

addEventListener(
  "submit",
  (event) => {
    if (event.target !== findForm()) return;
    if (getTextField().value.trim() || attachments.imageUids.length) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("command:sent", (event) => {
  const { detail: command } = /** @type {CustomEvent} */ (event);
  if (command.source !== findForm()) return;
  attachmentsByCommand.set(command, attachments);
  updateAttachments({ imageUids: [], reply: undefined, resolutionUid: undefined });
});

document.addEventListener("command:answered", (event) => {
  const { detail: command } = /** @type {CustomEvent} */ (event);
  const sent = attachmentsByCommand.get(command);
  if (!sent) return;
  if (!command.answer.refused) return restoreVoice();
  updateAttachments({
    imageUids: [...sent.imageUids, ...attachments.imageUids],
    reply: sent.reply ?? attachments.reply,
    resolutionUid: sent.resolutionUid,
  });
});

document.addEventListener("live:patched", () => {
  refreshReplyLabel();
  renderAttachments();
});
renderAttachments();
