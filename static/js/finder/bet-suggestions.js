// Suggests truths in the Bet field, from the `<datalist>` elements of `resolution/bets/field.html`.
import { run } from "../live/commands.js";
import { matchTruths } from "./bet-matching.js";
import { findActiveOption, handleArrowKey, setActiveOption } from "./listbox.js";

const FIELD_ID = "bet-wording";
const LISTBOX_ID = "bet-options";

/** The suggestion that awaits its secret's confirmation, and the text that selected it. */
let unconfirmedBet = { truth: "", query: "" };

const getField = () => /** @type {HTMLTextAreaElement} */ (document.getElementById(FIELD_ID));
const getListbox = () => /** @type {HTMLElement} */ (document.getElementById(LISTBOX_ID));
const getForm = () => /** @type {HTMLFormElement} */ (getField().form);

/** @param {Event} event */
const isFromField = ({ target }) => target instanceof Element && target.id === FIELD_ID;

/** List the truths of the selected bettor, the scene and the world. */
function listAvailableTruths() {
  const bettor = new FormData(getForm()).get("by");
  return [...getForm().querySelectorAll("datalist")]
    .filter(({ dataset }) => bettor === null || !dataset.bettor || dataset.bettor === bettor)
    .flatMap((datalist) => [...datalist.options]);
}

/**
 * @param {string} key
 * @param {string} wording
 * @param {string} label
 */
function createOption(key, wording, label) {
  const option = document.createElement("li");
  option.id = `bet-option-${key}`;
  option.role = "option";
  option.append(
    Object.assign(document.createElement("bdi"), { className: "fiction", textContent: wording }),
    " ",
    Object.assign(document.createElement("small"), { textContent: label }),
  );
  return option;
}

/** @param {HTMLOptionElement} truth */
function createTruthOption(truth) {
  const { sheet = "", label } = truth.parentElement?.dataset ?? {};
  const { uid, secret } = truth.dataset;
  const isSecret = secret !== undefined;
  const labels = isSecret ? [label, getListbox().dataset.secret] : [label];
  const option = createOption(`${sheet}-${uid}`, truth.value, labels.join(" · "));
  Object.assign(option.dataset, { truth: uid, sheet });
  option.classList.toggle("secret", isSecret);
  return option;
}

/** Return whether the first option is to be selected. The last option bets the text as typed. */
function renderOptions() {
  const [field, listbox] = [getField(), getListbox()];
  const { matches, isFirstSelected } = matchTruths(listAvailableTruths(), field.value);
  if (!matches.length) {
    closeListbox();
    return false;
  }
  const newBetOption = createOption("new", field.value, listbox.dataset.new ?? "");
  listbox.replaceChildren(...matches.map(createTruthOption), newBetOption);
  listbox.hidden = false;
  return isFirstSelected;
}

function closeListbox() {
  const listbox = getListbox();
  listbox.hidden = true;
  listbox.replaceChildren();
  setActiveOption(getField(), listbox, null);
}

function openListbox() {
  const isFirstSelected = renderOptions();
  const { firstElementChild, lastElementChild } = getListbox();
  setActiveOption(getField(), getListbox(), isFirstSelected ? firstElementChild : lastElementChild);
}

/** A live update must not change what Enter bets, unless that truth is removed. */
function refreshListbox() {
  const activeOption = getListbox() && findActiveOption(getListbox());
  if (!activeOption) return;
  renderOptions();
  const option = document.getElementById(activeOption.id) ?? getListbox().lastElementChild;
  setActiveOption(getField(), getListbox(), option);
}

/** @param {SubmitEvent} event */
function submitActiveTruth(event) {
  if (!getField() || event.target !== getForm()) return;
  const { truth, sheet = "" } = findActiveOption(getListbox())?.dataset ?? {};
  closeListbox();
  if (!truth) return;
  event.preventDefault();
  event.stopPropagation();
  const fields = new FormData(getForm());
  fields.delete("wording");
  for (const [name, value] of Object.entries({ truth, sheet, ask: "on" })) fields.set(name, value);
  unconfirmedBet = { truth, query: getField().value };
  run(getForm(), getForm().dataset.do, fields);
}

/**
 * A request for confirmation restores the typed text, so clear it once the Bet is confirmed.
 * @param {Event} event
 */
function clearConfirmedQuery(event) {
  const { fields, answer } = /** @type {CustomEvent} */ (event).detail;
  const { truth, query } = unconfirmedBet;
  const isConfirmed = fields.has("confirmed") && fields.get("truth") === truth && !answer.refused;
  if (!isConfirmed || getField()?.value !== query) return;
  getField().value = "";
  getField().dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", (event) => isFromField(event) && openListbox());

document.addEventListener("keydown", (event) => {
  if (!isFromField(event)) return;
  if (event.key === "Escape") closeListbox();
  else if (!getListbox().hidden) handleArrowKey(event, getField(), getListbox());
  else if (event.key === "ArrowDown") openListbox();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !getListbox()) return;
  const option = target.closest(`#${LISTBOX_ID} > *`);
  if (option) {
    setActiveOption(getField(), getListbox(), option);
    getForm().requestSubmit();
  } else if (!getForm().contains(target)) {
    closeListbox();
  }
});

// The list stays open for the form's other controls, so that its button does what Enter does.
document.addEventListener("focusin", ({ target }) => {
  if (getListbox() && !getForm().contains(/** @type {Node} */ (target))) closeListbox();
});

document.addEventListener("submit", submitActiveTruth, { capture: true });
document.addEventListener("change", (event) => isFromField(event) || refreshListbox());
document.addEventListener("live:patched", refreshListbox);
document.addEventListener("command:answered", clearConfirmedQuery);
