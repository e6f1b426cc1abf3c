// Displays my post from the moment it is sent until the server's entry replaces it.
import { address } from "../live/page.js";
import { cloneTemplate } from "../live/templates.js";
import { localiseTimes } from "../times.js";
import { predictPost } from "./post-prediction.js";

/** @typedef {import("./post-prediction.js").PostPrediction} PostPrediction */

/** @type {WeakMap<object, HTMLElement>} */
const entriesByCommand = new WeakMap();

/** @param {string} speaker */
function createAvatar(speaker) {
  const avatar = [...document.querySelectorAll("#entries > .post-character > .avatar")].findLast(
    ({ parentElement }) => parentElement?.querySelector("header b")?.textContent === speaker,
  );
  if (avatar) return avatar.cloneNode();
  const placeholder = Object.assign(document.createElement("span"), { className: "avatar" });
  placeholder.dataset.initial = [...speaker][0]?.toUpperCase();
  return placeholder;
}

/**
 * @param {HTMLElement} entry
 * @param {PostPrediction} post
 */
function fillHeader(entry, { kind, speaker, recipients }) {
  entry.querySelector("header button")?.remove();
  entry.querySelector("time")?.setAttribute("datetime", new Date().toISOString());
  localiseTimes(entry);
  if (kind === "character") {
    entry.querySelector("header b")?.append(speaker);
    entry.prepend(createAvatar(speaker));
  }
  for (const node of entry.querySelector("header > span")?.childNodes ?? []) {
    if (node instanceof Text) node.data = node.data.replace("{}", () => recipients);
  }
}

/**
 * Markdown is left as typed.
 * @param {Element} prose
 * @param {PostPrediction} post
 * @param {string[]} imageUids
 */
function fillProse(prose, { text, isEmote }, imageUids) {
  for (const textContent of text.split(/\n\s*\n/).filter(Boolean)) {
    const paragraph = prose.appendChild(document.createElement("p"));
    const parent = isEmote ? paragraph.appendChild(document.createElement("em")) : paragraph;
    parent.textContent = textContent;
  }
  if (!imageUids.length) return;
  const paragraph = prose.appendChild(document.createElement("p"));
  for (const uid of imageUids) {
    const src = address(`images/${uid}.webp`);
    paragraph.append(Object.assign(document.createElement("img"), { src, alt: "" }), " ");
  }
}

/** @param {string} originalUid */
function createReplyExcerpt(originalUid) {
  const original = document.getElementById(`e-${originalUid}`);
  const excerpt = cloneTemplate("pending-reply");
  excerpt.querySelector("b")?.append(original?.querySelector("header b")?.textContent ?? "");
  excerpt.querySelector("q")?.append(original?.querySelector(".prose")?.textContent ?? "");
  return excerpt;
}

/**
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 */
function createEntry(form, fields) {
  const post = predictPost(form, fields);
  const entry = document.createElement("li");
  entry.className = post.kind ? `entry post post-${post.kind} pending` : "entry event pending";
  entry.classList.toggle("secret", post.isSecret);
  if (!post.kind) {
    entry.textContent = post.text;
    return entry;
  }
  entry.append(cloneTemplate(`pending-${post.kind}`));
  fillHeader(entry, post);
  if (post.isAttempt) entry.querySelector(".prose")?.replaceWith(cloneTemplate("pending-attempt"));
  const prose = /** @type {Element} */ (entry.querySelector(".prose"));
  fillProse(prose, post, fields.getAll("images").map(String));
  const originalUid = fields.get("reply_to");
  if (originalUid) entry.querySelector("header")?.after(createReplyExcerpt(String(originalUid)));
  return entry;
}

document.addEventListener("command:sent", (event) => {
  const { detail: command } = /** @type {CustomEvent} */ (event);
  const list = document.getElementById("log-pending");
  if (command.name !== "post.write" || !list) return;
  const entry = createEntry(command.source, command.fields);
  Object.assign(entry.dataset, { local: "", sending: list.dataset.sending });
  list.append(entry);
  entriesByCommand.set(command, entry);
});

// The update precedes the answer, often by a frame or more. Commands run in order.
document.addEventListener("log:echoed", (event) => {
  for (const entry of /** @type {CustomEvent<Element[]>} */ (event).detail) {
    const selector = entry.matches(".post") ? ".post" : ".event";
    document.querySelector(`#log-pending > ${selector}`)?.remove();
  }
});

document.addEventListener("command:answered", (event) => {
  entriesByCommand.get(/** @type {CustomEvent} */ (event).detail)?.remove();
});
