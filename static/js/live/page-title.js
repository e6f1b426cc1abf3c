// Computes the document's title from the page, whose subject can be renamed or hidden.

/** @param {string} selector */
const getText = (selector) => document.querySelector(selector)?.textContent?.trim() ?? "";

/** @param {Document} page */
function getPageName(page) {
  const campaignName = page.querySelector("#bar .campaign-name")?.textContent ?? "";
  const title = page.querySelector("title")?.textContent ?? "";
  return title.slice(0, -` · ${campaignName}`.length).trim();
}

let pageName = getPageName(document);
const isNamedByHeading = pageName === getText("main h1");

/** @param {Document} page A newer copy of the current page. */
export function updatePageName(page) {
  pageName = getPageName(page);
}

export function getPageTitle() {
  const heading = getText(isNamedByHeading ? "main h1" : "#gone h1");
  return `${heading || pageName} · ${getText("#bar .campaign-name")}`;
}
