// Dragging prepared scenes into order, and finding an old one by its title.
import { view } from "./live/connection.js";
import { send } from "./live/outbox.js";
import { toast } from "./live/toasts.js";

let dragged = null;

const rowAt = ({ target }) => target.closest?.(".scene-row[draggable]");

function unmark() {
  for (const row of document.querySelectorAll("[data-local-drop]")) delete row.dataset.localDrop;
}

document.addEventListener("dragstart", (event) => (dragged = rowAt(event)));
document.addEventListener("dragend", () => {
  dragged = null;
  unmark();
});

document.addEventListener("dragover", (event) => {
  const row = dragged && rowAt(event);
  unmark();
  if (!row) return;
  event.preventDefault();
  const { top, height } = row.getBoundingClientRect();
  row.dataset.localDrop = event.clientY < top + height / 2 ? "above" : "below";
});

document.addEventListener("drop", async (event) => {
  const row = dragged && rowAt(event);
  if (!row) return;
  event.preventDefault();
  const before = row.dataset.localDrop === "above" ? row : row.nextElementSibling;
  const fields = new FormData();
  fields.set("scene", dragged.dataset.scene);
  fields.set("before", before?.dataset.scene ?? "");
  const { refused } = await send("scene.move", fields);
  if (refused) toast(refused, { refused: true });
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "shelf-words") view({ q: target.value, page: "" });
});
