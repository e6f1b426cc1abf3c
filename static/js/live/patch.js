// Applies the changes that `realtime/rendering.py` sends, and leaves alone what is being typed.
import { localiseTimes } from "../times.js";
import { replaceLargeProse } from "./large-prose.js";
import { emit } from "./page.js";

const TYPED = ["value", "checked", "selected"];
const touched = new WeakSet();

document.addEventListener("input", ({ target }) => touch(target));

/** Keep this field's value through updates, with the token of what its author saw. */
export function touch(field) {
  const others = [...(field.form?.elements ?? [])];
  const tied = others.filter((other) => other.name === field.name || other.dataset.base === field.name || other.matches("[data-seen]"));
  for (const kept of [field, ...tied]) touched.add(kept);
}

export function release(fields) {
  for (const field of fields) touched.delete(field);
}

const callbacks = {
  beforeNodeRemoved: (node) => !node.matches?.("[data-local], #suggestions"),
  beforeNodeMorphed: (node, newNode) =>
    !node.matches?.("[data-local-frozen]") && !(node.matches?.("textarea") && touched.has(node)) && !replaceLargeProse(node, newNode),
  beforeAttributeUpdated(name, element) {
    if (TYPED.includes(name)) return !touched.has(element.closest("select") ?? element);
    // `textarea-sizing.js` sets it.
    if (name === "style") return !element.matches("textarea");
    if (name === "open") return !element.matches("details");
    return !name.startsWith("data-local") && name !== "aria-busy";
  },
};

const child = (slot, id) => slot.querySelector(`:scope > [id="${id}"]`);

const apply = {
  fill(slot, html) {
    Idiomorph.morph(slot, html, { morphStyle: "innerHTML", callbacks });
  },
  drop(slot, id) {
    child(slot, id)?.remove();
  },
  put(slot, id, previous, html) {
    const present = child(slot, id);
    if (present) Idiomorph.morph(present, html, { callbacks });
    else if (previous) child(slot, previous).insertAdjacentHTML("afterend", html);
    else slot.insertAdjacentHTML("afterbegin", html);
  },
};

export function patch(changes) {
  emit(document, "live:patching");
  const focused = lineage(document.activeElement);
  for (const [how, id, ...what] of changes) {
    const slot = document.getElementById(id);
    if (!slot) continue;
    apply[how](slot, ...what);
    localiseTimes(slot);
  }
  keepPlace(focused);
  emit(document, "live:patched");
}

const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

/** When the focused control goes away, Tab should go on from where it was, not from the top. */
function keepPlace([control, ...around]) {
  if (control.isConnected || document.activeElement !== document.body) return;
  const place = around.find((element) => element.isConnected && element.checkVisibility());
  place.dataset.localPlace = "";
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
  place.addEventListener("blur", () => place.removeAttribute("tabindex"), { once: true });
}
