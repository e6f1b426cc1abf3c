// Records which entries a scroller displays, and restores them after a patch or a reflow.

/**
 * `offset` is the distance from the scroller's top edge to the entry's, in pixels.
 * @typedef {{ id: string, offset: number, height: number }} Anchor
 */

/**
 * Return the first entry in view, then its fallbacks: the following entries, then the preceding.
 * @param {HTMLElement} scroller
 * @param {HTMLElement[]} entries
 * @returns {Anchor[]}
 */
export function captureAnchors(scroller, entries) {
  const scrollerTop = scroller.getBoundingClientRect().top;
  const anchors = entries.map((entry) => {
    const { top, height } = entry.getBoundingClientRect();
    return { id: entry.id, offset: top - scrollerTop, height };
  });
  const index = anchors.findIndex(({ offset, height }) => offset + height > 1);
  return [...anchors.slice(index), ...anchors.slice(0, index).reverse()];
}

/**
 * Scroll the first of `anchors` that still exists back to its offset.
 * @param {HTMLElement} scroller
 * @param {Anchor[]} anchors
 */
export function restoreAnchor(scroller, anchors) {
  for (const anchor of anchors) {
    const entry = document.getElementById(anchor.id);
    if (!entry?.checkVisibility()) continue;
    const { top, height } = entry.getBoundingClientRect();
    // Reflowed text keeps the same fraction above the edge, hence the same line in view.
    const offset = anchor.offset < 0 ? (anchor.offset * height) / anchor.height : anchor.offset;
    const distance = top - scroller.getBoundingClientRect().top - offset;
    // Assigning `scrollTop` would cancel a smooth scroll in progress.
    if (Math.abs(distance) >= 1) scroller.scrollTop += distance;
    return;
  }
}
