// Sends the commands that an earlier page load left unanswered.
import { resolveConflicts } from "./conflicts.js";
import { appendToDraft } from "./drafts.js";
import { enqueueCommand } from "./outbox.js";
import { loadStoredCommands } from "./stored-commands.js";
import { toast } from "./toasts.js";

/** @param {import("./stored-commands.js").StoredCommand} command */
async function resendCommand({ id, name, body, text, draftName }) {
  const fields = new URLSearchParams(body);
  const answer = await enqueueCommand({ id, name, body: fields });
  const { refused } = await resolveConflicts(answer, name, fields);
  if (!refused) return;
  const isTextDisplayed = draftName && appendToDraft(draftName, text);
  toast(text && !isTextDisplayed ? `${refused} (${text})` : refused, { refused: true });
}

export function resendStoredCommands() {
  for (const command of loadStoredCommands()) resendCommand(command);
}
