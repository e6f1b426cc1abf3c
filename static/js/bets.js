// Betting: one tap on a truth.
import "./bet-side.js";
import "./finder/bet-suggestions.js";
import "./pending-bets.js";
import { run } from "./live/commands.js";
import { view } from "./live/connection.js";
import { params } from "./live/page.js";
import { announce } from "./live/speech.js";

const composer = () => document.querySelector("[data-betting]");

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-bet]");
  if (!button || !composer()) return;
  const { bet: side } = button.dataset;
  const { truth, sheet = "" } = button.parentElement.dataset;
  const by = composer().elements.by?.value ?? "";
  run(button, "bet.add", new URLSearchParams({ resolution: composer().dataset.betting, side, truth, sheet, by, ask: "on" }));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-bring]");
  const where = composer() ? { resolution: composer().dataset.betting } : { scene: params.get("scene") ?? "" };
  if (button) run(button, "contribution.bring", new URLSearchParams({ character: button.dataset.bring, ...where }));
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-other-outcome]")) return;
  const other = target.form.querySelector("[name=side]:not(:checked)");
  other.click();
  announce(other.parentElement.textContent);
});

document.addEventListener("command:answered", ({ detail: sent }) => {
  // A character made at the table is played at once, so its own page can wait.
  if (sent.source.id === "first-character") delete sent.answer.go;
});

// Another resolution opening must not take the field away from whoever is typing in it.
document.addEventListener("input", ({ target }) => {
  const shown = target.closest(".board")?.id.slice("r-".length);
  if (shown && params.get("resolution") !== shown) view({ resolution: shown }, { remember: false });
});

// On a phone the balance is in another tab, so a truth shows by itself that it was bet, and on what.
function markBetTruths() {
  for (const button of document.querySelectorAll("[data-bet]")) {
    const { bet: side } = button.dataset;
    const { truth } = button.parentElement.dataset;
    button.toggleAttribute("data-local-bet", !!document.querySelector(`#side-${side} [data-from="${truth}"]`));
  }
}

for (const type of ["live:patched", "command:sent", "command:answered"]) document.addEventListener(type, markBetTruths);
markBetTruths();
