// Enlarges an image of the story or of the scene column in a modal dialog.
const IMAGE_SELECTOR = "#entries img:not(a img, button img), #scene img.illustration";

const template = /** @type {HTMLTemplateElement} */ (document.getElementById("image-viewer"));

/** @returns {HTMLImageElement[]} */
function listImages() {
  return [...document.querySelectorAll(IMAGE_SELECTOR)].filter(
    (image) => image instanceof HTMLImageElement,
  );
}

/** Runs after each patch, because a morph removes attributes that the server did not render. */
function markImagesAsButtons() {
  const images = listImages();
  const lastImageByUrl = new Map(images.map((image) => [image.src, image]));
  for (const image of images) {
    // A portrait repeats beside every post, so only its last copy is a tab stop.
    if (image.matches(".avatar") && lastImageByUrl.get(image.src) !== image) continue;
    image.tabIndex = 0;
    image.role = "button";
    image.ariaLabel = [template.dataset.action, image.alt].filter(Boolean).join(", ");
  }
}

/** @param {HTMLImageElement} image */
function enlargeImage(image) {
  const content = document.importNode(template.content, true);
  const dialog = /** @type {HTMLDialogElement} */ (content.querySelector("dialog"));
  const link = /** @type {HTMLAnchorElement} */ (content.querySelector("a"));
  link.href = image.src;
  dialog.prepend(Object.assign(new Image(), { src: image.src, alt: image.alt }));
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** The GM may hide a handout or a scene while its image is enlarged. */
function closeViewerIfImageRemoved() {
  const enlargedImage = document.querySelector(".image-viewer img");
  if (!(enlargedImage instanceof HTMLImageElement)) return;
  if (!listImages().some((image) => image.src === enlargedImage.src)) {
    enlargedImage.closest("dialog")?.close();
  }
}

/** @param {Event} event */
function handleActivation(event) {
  if (!(event.target instanceof HTMLImageElement && event.target.matches(IMAGE_SELECTOR))) return;
  event.preventDefault();
  enlargeImage(event.target);
}

document.addEventListener("click", handleActivation);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" || event.key === " ") handleActivation(event);
});
document.addEventListener("live:patched", () => {
  markImagesAsButtons();
  closeViewerIfImageRemoved();
});
markImagesAsButtons();
