// Copies a link, or sends it through the share sheet, which exists only in a secure context.

document.documentElement.toggleAttribute("data-can-share", "share" in navigator);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof Element)) return;
  target.closest(".link-to-copy")?.querySelector("input")?.select();
  const copyButton = target.closest("[data-copy]");
  // Unlike `navigator.clipboard`, `execCommand` also works over plain HTTP.
  if (copyButton && document.execCommand("copy")) {
    copyButton.lastElementChild?.replaceChildren(copyButton.getAttribute("data-copy") ?? "");
  }
  const url = target.closest("[data-share-url]")?.getAttribute("data-share-url");
  // The promise rejects when the user closes the sheet.
  if (url) await navigator.share({ url }).catch(() => {});
});
