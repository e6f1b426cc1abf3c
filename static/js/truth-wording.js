/**
 * Return the wording of the truth whose line contains `element`, without its note or origin.
 * @param {Element | null} element
 */
export function getTruthWording(element) {
  return element?.closest(".truth-line")?.firstElementChild?.firstChild?.textContent ?? "";
}
