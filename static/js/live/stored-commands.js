// Keeps unanswered commands through a reload. Each has its own key, so tabs never overwrite each other.
import { campaignUrl, params, seat } from "./page.js";

/**
 * @typedef {object} StoredCommand
 * @property {string} id The idempotency key.
 * @property {string} name
 * @property {string} body URL-encoded fields.
 * @property {number} createdAt Milliseconds since the epoch.
 * @property {string} text The typed text that the command carries, if any.
 * @property {string} draftName The `data-draft` of the field that held `text`, if any.
 */

const KEY_PREFIX = `outbox ${campaignUrl} ${seat} `;
// A command without text, such as a roll, must not take effect long after its click.
const TEXTLESS_LIFETIME_MS = 10 * 60_000;
const TEXT_FIELD_SELECTOR = "textarea, input[type=text]";
// The server rejects every command of a GM who impersonates a seat.
const isImpersonating = params.has("as");
let lastCreatedAt = 0;

/**
 * Store a command, unless its form keeps the text as a draft until the command is accepted.
 * @param {{id: string, name: string, body: URLSearchParams, source?: Element}} command
 */
export function storeCommand({ id, name, body, source }) {
  const quickField = source?.querySelector("[data-quick]");
  if (isImpersonating || (!quickField && source?.querySelector("[data-draft]"))) return;
  const textFields = quickField ? [quickField] : source?.querySelectorAll(TEXT_FIELD_SELECTOR);
  const texts = [...(textFields ?? [])].map((field) => body.get(field.getAttribute("name") ?? ""));
  // Strictly increasing, because it orders the commands.
  lastCreatedAt = Math.max(Date.now(), lastCreatedAt + 1);
  /** @type {StoredCommand} */
  const command = {
    id,
    name,
    body: String(body),
    createdAt: lastCreatedAt,
    text: texts.filter(Boolean).join(" · "),
    draftName: quickField?.getAttribute("data-draft") ?? "",
  };
  localStorage.setItem(KEY_PREFIX + id, JSON.stringify(command));
}

/** @param {string} id */
export function deleteStoredCommand(id) {
  localStorage.removeItem(KEY_PREFIX + id);
}

/** Delete the expired commands, and return the others, oldest first. */
export function loadStoredCommands() {
  /** @type {StoredCommand[]} */
  const commands = [];
  if (isImpersonating) return commands;
  for (const [key, json] of Object.entries(localStorage)) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const command = JSON.parse(json);
    const isExpired = !command.text && Date.now() - command.createdAt > TEXTLESS_LIFETIME_MS;
    if (isExpired) deleteStoredCommand(command.id);
    else commands.push(command);
  }
  return commands.sort((first, second) => first.createdAt - second.createdAt);
}
