// Finding one's way among a sheet's entries, and sending what changes them.
import { sendResolvingConflicts } from "./live/conflicts.js";
import { toast } from "./live/toasts.js";

export const rowsOf = (root) => [...root.querySelectorAll("[data-entry]")];
export const rowOf = (entry) => document.getElementById(`t-${entry}`);
export const chapterOf = (element) => element.closest("[data-chapter]");
export const adderOf = (chapter) => chapter.querySelector(":scope > .sheet-adder");

export function rowAfter(row) {
  const rows = rowsOf(chapterOf(row));
  return rows[rows.indexOf(row) + 1];
}

export async function change(command, fields) {
  const { character } = document.getElementById("sheet").dataset;
  const answer = await sendResolvingConflicts(command, new URLSearchParams({ character, ...fields }));
  if (answer.refused) toast(answer.refused, { refused: true });
  else if (answer.notice) toast(answer.notice, { undo: answer.undo });
}

/** The places where an entry can go: ahead of each other entry, and at each chapter's end, except in a more secret chapter. */
export const placesFor = (row) =>
  [...document.querySelectorAll("[data-entry], [data-chapter] > .sheet-adder")].filter(
    (place) => place !== row && Number(chapterOf(place).dataset.secrecy) <= Number(row.dataset.secrecy),
  );

export const moveTo = (row, place) =>
  change("truth.move", { entry: row.dataset.entry, chapter: chapterOf(place).dataset.chapter, before: place.dataset.entry ?? "" });

export function moveBy(row, step) {
  const places = placesFor(row);
  const place = places[places.indexOf(rowAfter(row) ?? adderOf(chapterOf(row))) + step];
  if (place) moveTo(row, place);
}
