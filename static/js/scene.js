// A player who had picked a scene's tab still follows when the GM opens another scene for them.
import { view } from "./live/connection.js";
import { params } from "./live/page.js";

const newestScene = () => document.getElementById("scene")?.dataset.newest;
let newest = newestScene();

document.addEventListener("live:patched", () => {
  if (newest === newestScene()) return;
  newest = newestScene();
  if (params.has("scene")) view({ scene: "", resolution: "" });
});
