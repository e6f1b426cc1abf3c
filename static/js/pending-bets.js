// Displays my Bet from the moment it is sent until the server's chip replaces it.
import { cloneTemplate } from "./live/templates.js";
import { getTruthWording } from "./truth-wording.js";

/**
 * @typedef {object} PendingBet
 * @property {object} command
 * @property {string} resolution
 * @property {string} side
 * @property {string} wording
 * @property {string} truth
 * @property {string} bettorName Empty for the scene.
 * @property {Set<Element>} earlierChips
 */

/** @type {PendingBet[]} */
let pendingBets = [];

/** @param {Node | null | undefined} element */
const getText = (element) => element?.textContent?.trim() ?? "";
/** @param {string} selector */
const queryAll = (selector) => [...document.querySelectorAll(selector)];

/**
 * @param {string} truth
 * @param {string} sheet
 */
function findTruth(truth, sheet) {
  const sheetSelector = sheet ? `[data-sheet="${sheet}"]` : ":not([data-sheet])";
  const option = document.querySelector(`datalist${sheetSelector} > [data-uid="${truth}"]`);
  const buttons = document.querySelector(`${sheetSelector}[data-truth="${truth}"]`);
  return {
    wording: option?.getAttribute("value") ?? getTruthWording(buttons),
    isSecret: Boolean(option?.hasAttribute("data-secret") || buttons?.closest(".secret")),
  };
}

/** @param {FormData | URLSearchParams} fields */
function listWordings(fields) {
  let text = String(fields.get("wording") ?? "");
  if (fields.get("truth")) {
    const truth = findTruth(String(fields.get("truth")), String(fields.get("sheet") ?? ""));
    const isPublicBoard = !document.querySelector(".board.secret");
    // The server will ask first, so the secret must not appear to be in the balance.
    if (truth.isSecret && isPublicBoard && !fields.get("confirmed")) return [];
    text ||= truth.wording;
  }
  return (text.match(/\S.*/g) ?? []).map((line) => line.trim().replace(/\s+/g, " "));
}

/** @param {FormData | URLSearchParams} fields */
function getBettorName(fields) {
  const [sheet, by] = [fields.get("sheet"), fields.get("by")];
  const option =
    (sheet && document.getElementById(`bettor-${sheet}`)) ||
    (by && document.getElementById(`bettor-${by}`));
  return option ? getText(option) : (document.getElementById("composer")?.dataset.bettorName ?? "");
}

/**
 * Copy the terms of the bettor's sheet, or reserve their line if the table displays any.
 * @param {string} bettorName
 */
function predictReadingTerms(bettorName) {
  const terms = document.querySelector(".table-sheet > header .reading-terms");
  if (!terms) return "";
  const copy = /** @type {Element} */ (terms.cloneNode(true));
  if (getText(document.querySelector(".table-sheet h2")) !== bettorName) {
    const link = /** @type {Element} */ (copy.firstElementChild);
    link.textContent = "\u00a0";
    copy.replaceChildren(link);
  }
  return copy;
}

/**
 * @param {string} side
 * @param {string} bettorName
 */
function appendCard(side, bettorName) {
  const card = /** @type {Element} */ (
    cloneTemplate(bettorName ? "pending-card" : `pending-obstacle-${side}`).firstElementChild
  );
  card.querySelector("h3 button")?.prepend(bettorName);
  card.querySelector("h3")?.after(predictReadingTerms(bettorName));
  document.getElementById(`cards-${side}`)?.append(card);
  return card;
}

/**
 * Predict the card that `contribution_assignment.py` will choose.
 * @param {PendingBet} bet
 */
function findOrAppendCard({ side, bettorName }) {
  const cards = queryAll(`#cards-${side} > .contribution`);
  if (bettorName) {
    const ownCard = queryAll("#sides .contribution").find(
      (card) => getText(card.querySelector("h3")) === bettorName,
    );
    if (ownCard && cards.includes(ownCard)) return ownCard;
    if (!ownCard && side === "0") return appendCard(side, bettorName);
  } else if (cards.length === 1) {
    return cards[0];
  }
  return cards.find((card) => card.hasAttribute("data-obstacle")) ?? appendCard(side, "");
}

/** @param {PendingBet} bet */
function appendChip(bet) {
  const card = findOrAppendCard(bet);
  const chip = cloneTemplate("pending-bet");
  chip.querySelector("span")?.append(bet.wording);
  if (bet.truth) chip.firstElementChild?.setAttribute("data-from", bet.truth);
  card.querySelector(".bets")?.append(chip);
  card.querySelector(".contribution-dice:empty")?.append(cloneTemplate("pending-pool"));
}

function removePendingElements() {
  for (const element of queryAll("#sides .pending")) element.remove();
}

function renderPendingBets() {
  removePendingElements();
  for (const bet of pendingBets) {
    if (document.getElementById(`r-${bet.resolution}`)) appendChip(bet);
  }
}

/**
 * Return whether the server's chip for `bet` has arrived, and mark it so that it is not animated.
 * @param {PendingBet} bet
 */
function confirmBet({ side, wording, earlierChips }) {
  const chip = queryAll(`#cards-${side} .bet:not([data-local-confirmed])`).find(
    // The server strips list markers.
    (chip) => !earlierChips.has(chip) && wording.endsWith(getText(chip.firstChild?.firstChild)),
  );
  chip?.setAttribute("data-local-confirmed", "");
  return Boolean(chip);
}

document.addEventListener("command:sent", (event) => {
  const { detail: command } = /** @type {CustomEvent} */ (event);
  if (command.name !== "bet.add") return;
  const { fields } = command;
  const [resolution, side, truth] = ["resolution", "side", "truth"].map((name) => fields.get(name));
  const bettorName = getBettorName(fields);
  const earlierChips = new Set(queryAll("#sides .bet"));
  for (const wording of listWordings(fields)) {
    pendingBets.push({ command, resolution, side, wording, truth, bettorName, earlierChips });
  }
  renderPendingBets();
});

// A morph could otherwise reuse them.
document.addEventListener("live:patching", removePendingElements);
// The update precedes the answer, often by a frame or more.
document.addEventListener("live:patched", () => {
  pendingBets = pendingBets.filter((bet) => !confirmBet(bet));
  renderPendingBets();
});

document.addEventListener("command:answered", (event) => {
  const { detail: command } = /** @type {CustomEvent} */ (event);
  pendingBets = pendingBets.filter((bet) => bet.command !== command);
  renderPendingBets();
});
