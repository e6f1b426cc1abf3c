// What every page does, live or not.
import "./double-tap.js";
import "./input-method.js";
import "./textarea-sizing.js";
import { localiseTimes } from "./times.js";

localiseTimes(document);
document.addEventListener("htmx:afterSettle", () => localiseTimes(document));

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest(".menu > div :is(a, button)") ? null : target.closest(".menu"));
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".menu[open]")?.querySelector("summary").focus();
  closeMenus();
});
