// Nobody can scroll an overlay, so its text shrinks until all of it is visible.
const SCALE_STEP = 0.04;
// Tried in order: what `overlay.css` omits, and the smallest scale that is preferred to omitting more.
const FITTING_LEVELS = [
  { omit: "", minScale: 0.88 },
  { omit: "story", minScale: 0.84 },
  { omit: "story reasons", minScale: 0.4 },
];

/**
 * Set the largest `--scale`, down to `minScale`, at which the content of `overlay` fits.
 * @param {HTMLElement} overlay
 * @param {number} minScale
 * @returns {boolean} Whether it fits.
 */
function shrinkToFit(overlay, minScale) {
  for (let scale = 1; scale > minScale - SCALE_STEP / 2; scale -= SCALE_STEP) {
    document.documentElement.style.setProperty("--scale", scale.toFixed(2));
    // `scrollHeight` would count the transforms of dice that are landing.
    const maxHeight = Number.parseFloat(getComputedStyle(overlay).maxHeight);
    const children = /** @type {HTMLElement[]} */ ([...overlay.children]);
    if (children.every((child) => child.offsetTop + child.offsetHeight <= maxHeight + 1))
      return true;
  }
  return false;
}

/** @param {HTMLElement} overlay */
export function fitContent(overlay) {
  for (const { omit, minScale } of FITTING_LEVELS) {
    overlay.dataset.omit = omit;
    if (shrinkToFit(overlay, minScale)) return;
  }
}
