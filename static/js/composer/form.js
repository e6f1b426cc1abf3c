// The composer's elements. A live update can replace them, so they are looked up at each use.
export const FORM_ID = "post-composer";

export function findForm() {
  return /** @type {HTMLFormElement | null} */ (document.getElementById(FORM_ID));
}

export function getTextField() {
  return /** @type {HTMLTextAreaElement} */ (document.getElementById("composer-text"));
}

export function getVoiceField() {
  return /** @type {HTMLSelectElement} */ (document.getElementById("composer-voice"));
}

/** @param {string} voice */
export function selectVoice(voice) {
  getVoiceField().value = voice;
  getVoiceField().dispatchEvent(new Event("input", { bubbles: true }));
}

/** On a phone, the composer may be in another tab. */
export function focusTextField() {
  /** @type {HTMLElement | null} */ (document.querySelector("[data-tab=log]"))?.click();
  getTextField().focus();
}

/**
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} listener
 */
export function addClickListener(selector, listener) {
  document.addEventListener("click", (event) => {
    const element = /** @type {Element} */ (event.target).closest(selector);
    if (element instanceof HTMLElement) listener(element, event);
  });
}
