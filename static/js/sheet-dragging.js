// Reordering entries and chapters by their grips, with a mouse or a finger.
import { change, moveTo, placesFor } from "./sheet-rows.js";

const STARTS_AFTER = 5;
const EDGE = 60;
let drag = null;
let dropped = false;

const top = (element) => element.getBoundingClientRect().top;
const chapterPlaces = (held) => [...document.querySelectorAll("[data-chapter], .new-chapter")].filter((one) => one !== held);

function aim(y) {
  const places = drag.held.dataset.entry ? placesFor(drag.held) : chapterPlaces(drag.held);
  const shown = places.filter((place) => place.checkVisibility());
  const nearest = shown.reduce((best, place) => (Math.abs(top(place) - y) < Math.abs(top(best) - y) ? place : best));
  drag.place?.removeAttribute("data-local-drop");
  nearest.setAttribute("data-local-drop", "");
  drag.held.setAttribute("data-local-dragged", "");
  drag.place = nearest;
}

function letGo() {
  drag?.held.removeAttribute("data-local-dragged");
  drag?.place?.removeAttribute("data-local-drop");
  drag = null;
}

document.addEventListener("pointerdown", (event) => {
  dropped = false;
  const grip = event.button === 0 && event.target.closest(".sheet-chapters .grip");
  if (!grip) return;
  grip.setPointerCapture(event.pointerId);
  drag = { held: grip.closest("[data-entry], [data-chapter]"), from: event.clientY };
});

document.addEventListener("pointermove", ({ clientY }) => {
  if (!drag || (!drag.place && Math.abs(clientY - drag.from) < STARTS_AFTER)) return;
  if (clientY < EDGE || clientY > innerHeight - EDGE) scrollBy(0, clientY < EDGE ? -20 : 20);
  aim(clientY);
});

document.addEventListener("pointerup", () => {
  const { held, place } = drag ?? {};
  letGo();
  if (!place) return;
  if (held.dataset.entry) moveTo(held, place);
  else change("chapter.move", { chapter: held.dataset.chapter, before: place.dataset.chapter ?? "" });
  dropped = true;
});

// The click that ends a drag must not open the editor.
addEventListener("click", (click) => dropped && click.detail && click.stopPropagation(), { capture: true });

document.addEventListener("pointercancel", letGo);
addEventListener("keydown", ({ key }) => key === "Escape" && letGo());
