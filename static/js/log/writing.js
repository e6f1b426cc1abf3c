// Those who will read my post see that I am typing.
import { gesture } from "../live/connection.js";
import { keep, kept } from "../live/drafts.js";
import { emit, seat } from "../live/page.js";
// Its entry must exist before `log:posted` scrolls to the end.
import "./pending-posts.js";

const TELL_EVERY = 3_000;
const FADES_AFTER = 5_000;

const pending = new WeakMap();
const typists = new Map();
const list = new Intl.ListFormat(document.documentElement.lang);
let toldAt = -Infinity;
// It may be a whisper, whose typing the table must not see.
const isCommand = (text) => /^[\s\p{Cf}]*([/／]|$)/u.test(text);

document.addEventListener("command:sent", ({ detail }) => {
  if (detail.name !== "post.write") return;
  pending.set(detail, { readers: typedFor });
  noteReaders([]);
  toldAt = -Infinity;
  emit(document, "log:posted");
});
document.addEventListener("command:answered", ({ detail }) => {
  const sent = pending.get(detail);
  if (sent && detail.answer.refused) noteReaders([...sent.readers, ...typedFor]);
});

document.addEventListener("input", ({ target, timeStamp }) => {
  if (target.id !== "composer-text" || !target.value || isCommand(target.value) || timeStamp - toldAt < TELL_EVERY) return;
  toldAt = timeStamp;
  const fields = new FormData(target.form);
  fields.delete("text");
  gesture("typing", fields);
});

// A draft remembers for whom it was typed, since the scene or the voice may change under it.
const readersOf = ({ dataset, elements }) => (elements.voice.value === "whisper" ? "whisper" : dataset.circle || "table");
let typedFor = new Set(kept("post-readers").split(" ").filter(Boolean));

function noteReaders(readers) {
  typedFor = new Set(readers);
  keep("post-readers", [...typedFor].join(" "));
}

function noteCurrentReaders(form) {
  const hasContent = form.elements.text.value || form.querySelector("[data-remove-image]");
  noteReaders(hasContent ? [...typedFor, readersOf(form)] : []);
}

document.addEventListener("input", ({ target }) => target.id === "composer-text" && noteCurrentReaders(target.form));
document.addEventListener("composer:images", ({ detail: form }) => noteCurrentReaders(form));
document.addEventListener("submit", ({ target }) => {
  if (target.id !== "post-composer") return;
  const now = readersOf(target);
  if (now !== "whisper" && [...typedFor].some((readers) => readers !== now)) target.dataset.confirm = target.dataset.widened;
  else delete target.dataset.confirm;
}, true);

function showTypists() {
  const { dataset } = document.getElementById("log-typing");
  const names = [...typists.values()].map(({ name }) => name);
  const sentence = names.length > 1 ? dataset.several : dataset.one;
  dataset.localSays = names.length ? sentence.replace("{}", () => list.format(names)) : "";
}

function forget(typist) {
  clearTimeout(typists.get(typist)?.fading);
  if (typists.delete(typist)) showTypists();
}

document.addEventListener("gesture:typing", ({ detail }) => {
  if (detail.seat === seat) return;
  clearTimeout(typists.get(detail.seat)?.fading);
  typists.set(detail.seat, { name: detail.name, fading: setTimeout(forget, FADES_AFTER, detail.seat) });
  showTypists();
});
document.addEventListener("log:arrived", ({ detail }) => detail.forEach(({ dataset }) => forget(dataset.by)));
