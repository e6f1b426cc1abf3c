// Starts the live page. Only `entry-points/campaign.js` imports this file.
import "./commands.js";
import "./dialog-updates.js";
import "./revalidation.js";
import "./speech.js";
import { start } from "./connection.js";
import { campaignUrl, csrf } from "./page.js";
import { resendStoredCommands } from "./resend.js";

let here = [];

function markPresent() {
  for (const sitter of document.querySelectorAll("[data-sitter]")) {
    sitter.toggleAttribute("data-local-here", here.includes(sitter.dataset.sitter));
  }
}

function markRoom() {
  for (const link of document.querySelectorAll("a[data-room]")) {
    const current = link.pathname === campaignUrl ? location.pathname === campaignUrl : location.pathname.startsWith(link.pathname);
    link.ariaCurrent = current ? "page" : null;
  }
}

document.addEventListener("live:here", ({ detail }) => {
  here = detail;
  markPresent();
});
document.addEventListener("live:patched", () => {
  markPresent();
  markRoom();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrf;
});

markRoom();
start();
resendStoredCommands();
