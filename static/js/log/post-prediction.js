// Predicts how the server will display a post. `chat/actions/drafts.py` decides.
import { normalizeText } from "../finder/matching.js";

/**
 * @typedef {object} PostPrediction
 * @property {string} kind A voice, or empty for a command whose result is not a post.
 * @property {string} text
 * @property {string} speaker
 * @property {string} recipients
 * @property {boolean} isAttempt
 * @property {boolean} isEmote
 * @property {boolean} isSecret
 */

const COMMAND_PATTERN = /^[\s\p{Cf}]*(?!\/\/)[/／](\S*)\s*(.*)/su;
const PUBLIC_COMMANDS = ["attempt", "emote", "aside", "roll", "oracle"];
const POST_COMMANDS = ["", "whisper", "gm", "attempt", "emote", "aside"];
const UNKNOWN_RECIPIENTS = "…";

/**
 * `command` is empty if `text` has none, and "unknown" if the composer does not list it.
 * @param {string} text
 */
function parseCommand(text) {
  const [, name, argument] = text.match(COMMAND_PATTERN) ?? [];
  if (name === undefined) return { command: "", argument: text.replace(/^\/\//, "/") };
  const option = [...document.querySelectorAll("#composer-commands option")].find((option) =>
    option.getAttribute("data-names")?.split(" ").includes(normalizeText(name)),
  );
  return { command: option?.id.slice("command-".length) ?? "unknown", argument };
}

/**
 * The server rejects a private command after the start, but its author meant it to be private.
 * @param {string} text
 * @returns {boolean}
 */
function hasPrivateCommand(text) {
  return text.split("\n").some((line) => {
    const { command, argument } = parseCommand(line);
    return command && (!PUBLIC_COMMANDS.includes(command) || hasPrivateCommand(argument));
  });
}

/**
 * Split the argument of `/w` after the longest name that it starts with.
 * @param {string} argument
 */
function parseRecipient(argument) {
  const unquoted = argument.replace(/^@?"([^"]+)"|^@/, "$1");
  const [name] = [...document.querySelectorAll("#composer-names option")]
    .map((option) => option.getAttribute("value") ?? "")
    .filter((name) => unquoted.toLowerCase().startsWith(`${name.toLowerCase()} `))
    .sort((first, second) => second.length - first.length);
  if (!name) return { recipients: UNKNOWN_RECIPIENTS, text: argument };
  return { recipients: name, text: unquoted.slice(name.length).trim() };
}

/**
 * @param {string} command
 * @param {string} voice
 * @param {boolean} hasSpeaker
 */
function predictKind(command, voice, hasSpeaker) {
  if (!POST_COMMANDS.includes(command)) return "";
  if (voice === "whisper" || command === "whisper" || command === "gm") return "whisper";
  if (command === "aside") return "aside";
  if (voice === "attempt") return hasSpeaker ? "character" : "narration";
  return command && voice === "aside" ? "narration" : voice;
}

/**
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 * @returns {PostPrediction}
 */
export function predictPost(form, fields) {
  const typedText = String(fields.get("text")).trim();
  const voice = String(fields.get("voice"));
  const { command, argument } = parseCommand(typedText);
  const speaker = document.getElementById(`speaker-${fields.get("character")}`)?.textContent ?? "";
  const kind = predictKind(command, voice, Boolean(speaker));
  const attemptPattern = new RegExp(`^${form.dataset.attemptPattern}`, "is");
  const action = kind === "character" ? argument.match(attemptPattern)?.[1] : undefined;
  const names = fields
    .getAll("to")
    .map((uid) => document.getElementById(`hearer-${uid}`)?.textContent);
  return {
    kind,
    text: kind ? (action ?? argument) : typedText,
    speaker,
    recipients: (command !== "gm" && names.join(", ")) || UNKNOWN_RECIPIENTS,
    isAttempt: Boolean(action) || command === "attempt" || voice === "attempt",
    isEmote: command === "emote",
    isSecret: voice === "whisper" || Boolean(form.dataset.circle) || hasPrivateCommand(typedText),
    ...(command === "whisper" && parseRecipient(argument)),
  };
}
