// A morph takes quadratic time in the number of siblings: minutes for a paragraph of 10,000 links.
const MAX_MORPHED_ELEMENT_COUNT = 500;

/**
 * If both nodes are rendered Markdown and `oldNode` is large, replace its content without a morph.
 * @param {Node} oldNode
 * @param {Node} newNode
 * @returns {boolean} Whether `oldNode` is now up to date.
 */
export function replaceLargeProse(oldNode, newNode) {
  if (!(oldNode instanceof Element && newNode instanceof Element)) return false;
  if (!oldNode.classList.contains("prose") || oldNode.className !== newNode.className) return false;
  if (oldNode.querySelectorAll("*").length <= MAX_MORPHED_ELEMENT_COUNT) return false;
  if (!oldNode.isEqualNode(newNode)) oldNode.innerHTML = newNode.innerHTML;
  return true;
}
