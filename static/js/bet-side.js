// Selects the outcome that the composer's bettor backs, whenever the bettor or its side changes.
import { touch } from "./live/patch.js";

function selectBettorSide() {
  const composer = document.getElementById("composer");
  if (!composer) return;
  const bettor = composer.querySelector("[name=by] :checked") ?? composer;
  const side = bettor.getAttribute("data-side");
  // An unchanged key keeps the outcome that the user selected by hand.
  const key = `${bettor.id} ${side}`;
  const previousKey = composer.dataset.localBettor;
  composer.dataset.localBettor = key;
  const radio = composer.querySelector(`[name=side][value="${side}"]`);
  if (previousKey && previousKey !== key && radio instanceof HTMLInputElement) {
    radio.checked = true;
    touch(radio);
  }
}

document.addEventListener("input", selectBettorSide);
document.addEventListener("live:patched", selectBettorSide);
selectBettorSide();
