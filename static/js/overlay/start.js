// The entry point of the stream overlay. It uses the table's connection, and sends no command.
import { start } from "../live/connection.js";
import { fitContent } from "./fitting.js";

const overlay = /** @type {HTMLElement} */ (document.getElementById("overlay"));

// A reload could put an error page on a stream, and a tunnel that is down also answers 404.
document.addEventListener("live:denied", (event) => {
  event.preventDefault();
  overlay.replaceChildren();
  document.body.toggleAttribute("data-denied", true);
});

document.addEventListener("live:patched", () => {
  document.body.toggleAttribute("data-denied", false);
  fitContent(overlay);
});
addEventListener("resize", () => fitContent(overlay));
document.fonts.addEventListener("loadingdone", () => fitContent(overlay));

fitContent(overlay);
start();
