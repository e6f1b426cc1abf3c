// Scrolls to the card that the `past` parameter expands, and refills the story after a fold.
import { params } from "../live/page.js";
import { entries, hold, showFrom, uid } from "./reading.js";

const findExpandedCard = () =>
  document.querySelector(".result-toggle[aria-expanded=true]")?.closest("[data-result]");

let expandedUid = "";

function showExpandedCard() {
  const card = findExpandedCard();
  const previousUid = expandedUid;
  expandedUid = card?.getAttribute("data-result") ?? "";
  if (!card || expandedUid === previousUid) return;
  if (!card.checkVisibility()) {
    document.querySelector("[data-tab=log]")?.dispatchEvent(new Event("click", { bubbles: true }));
  }
  showFrom(card, { isUnread: false });
}

/** Folded entries count towards the log's window, which may then be shorter than the screen. */
function loadOlderEntriesIfShort() {
  const scroller = document.getElementById("log-scroll");
  if (!scroller?.clientHeight || scroller.scrollHeight > scroller.clientHeight) return;
  if (!scroller.querySelector("[data-older]") || !scroller.querySelector("[data-result]")) return;
  const firstUid = uid(entries()[0]);
  if (params.get("before") !== firstUid) hold(firstUid);
}

for (const type of ["live:connected", "live:patched", "table:tab"]) {
  document.addEventListener(type, loadOlderEntriesIfShort);
}
document.addEventListener("live:patched", showExpandedCard);
addEventListener("load", showExpandedCard);
