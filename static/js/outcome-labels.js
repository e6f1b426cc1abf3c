// Copies the outcomes' names from the Bet form to the controls of panels that have no resolution.
import { getTruthWording } from "./truth-wording.js";

function labelOutcomeControls() {
  const template = document.getElementById("composer")?.dataset.buttonLabel ?? "";
  for (const side of [0, 1]) {
    const outcome = document.querySelector(`[data-betting] .side-${side} .outcome`);
    if (!(outcome instanceof HTMLElement)) return;
    const { phrase = "", short = "" } = outcome.dataset;
    const legend = document.querySelector(`.table-outcomes .side-${side} .arrow`);
    legend?.setAttribute("data-local-outcome", short);
    for (const button of document.querySelectorAll(`[data-bet="${side}"]`)) {
      const label = template.replace(/\{wording\}|\{outcome\}/g, (placeholder) =>
        placeholder === "{outcome}" ? phrase : getTruthWording(button),
      );
      if (button.ariaLabel === label) continue;
      button.ariaLabel = label;
      button.setAttribute("title", label);
    }
  }
}

document.addEventListener("live:patched", labelOutcomeControls);
document.addEventListener("dialog:shown", labelOutcomeControls);
labelOutcomeControls();
