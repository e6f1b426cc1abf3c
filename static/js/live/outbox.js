// Commands wait here, in order, until the server answers. Their ids make sending one twice harmless.
import { expectAnswer, poll, say } from "./connection.js";
import { address, csrf } from "./page.js";
import { deleteStoredCommand, storeCommand } from "./stored-commands.js";
import { toast, words } from "./toasts.js";
import { hideUnsavedNotice, showUnsavedNotice } from "./unsaved-notice.js";

const LARGEST_MESSAGE = 400_000;
const RETRY_AFTER = 1_500;
const MIN_UPLOAD_BYTES_PER_MS = 5;
const waiting = new Map();
let posting = false;

// `crypto.randomUUID` needs a secure context, which a home network is not.
const mint = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36).padStart(7, "0")).join("");

/** Send a command, and resolve with its answer. `source` is its form or button, if any. */
export function send(name, fields, source) {
  const data = fields instanceof FormData ? fields : new URLSearchParams(fields);
  const hasFile = [...data.values()].some((value) => value instanceof File);
  const body = hasFile ? data : new URLSearchParams(data);
  const command = { id: mint(), name, body, source, byPost: hasFile || String(body).length > LARGEST_MESSAGE };
  const answer = enqueueCommand(command);
  // A file cannot be stored, and a larger body could exceed the storage quota.
  if (!command.byPost) storeCommand(command);
  return answer;
}

/** Queue `command`, which already has its id, and resolve with its answer. */
export function enqueueCommand(command) {
  return new Promise((resolve) => {
    waiting.set(command.id, { ...command, resolve, said: false });
    flush();
  });
}

function flush() {
  for (const command of waiting.values()) {
    if (posting) return;
    if (command.said) continue;
    const { id, name, body, byPost } = command;
    command.said = !byPost && say({ say: "do", id, name, fields: String(body) });
    command.said ? expectAnswer() : post(command);
  }
}

async function post({ id, name, body, byPost, source }) {
  posting = true;
  try {
    const response = await fetch(address(`do/${name}`), {
      method: "POST",
      headers: { "Command-Id": id, "X-CSRFToken": csrf },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(byPost ? 300_000 : 8_000 + Math.ceil(String(body).length / MIN_UPLOAD_BYTES_PER_MS)),
    });
    if (response.status >= 500 && waiting.has(id)) showUnsavedNotice(source);
    const answer = await read(response);
    await poll();
    if (settle({ id, ...answer })) await pause();
  } catch {
    await pause();
  }
  posting = false;
  flush();
}

async function read(response) {
  if (response.status === 413 || response.status === 400) return { refused: words.tooLarge };
  if (response.status < 500 && !response.ok) return { refused: words.unseated };
  return (await response.json()).answer;
}

const pause = () => new Promise((resume) => setTimeout(resume, RETRY_AFTER));

/** True when the server asks for the command again. */
function settle(answer) {
  const command = waiting.get(answer.id);
  if (command && answer.retry) {
    toast(answer.retry, { refused: true });
    command.said = false;
    return true;
  }
  waiting.delete(answer.id);
  deleteStoredCommand(answer.id);
  hideUnsavedNotice();
  command?.resolve(answer);
  return false;
}

document.addEventListener("live:answer", ({ detail }) => settle(detail) && pause().then(flush));
document.addEventListener("live:disconnected", () => {
  for (const command of waiting.values()) command.said = false;
  flush();
});
addEventListener("beforeunload", (event) => {
  if ([...waiting.values()].some((command) => !command.said)) event.preventDefault();
});
