// Lines and veils change without a word in the log, so a dot says that they have.
import { campaignUrl } from "../live/page.js";

const key = `limits ${campaignUrl}`;
const menu = () => document.getElementById("safety");

function markChange() {
  // The open dialog is live, so its reader has seen the change.
  if (document.getElementById("limits")) localStorage.setItem(key, menu().dataset.edition);
  menu().toggleAttribute("data-local-changed", menu().dataset.edition !== (localStorage.getItem(key) ?? ""));
}

document.addEventListener("dialog:shown", markChange);
document.addEventListener("live:patched", markChange);
markChange();
