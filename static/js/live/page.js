// What the server said about this page when it drew it.
const { dataset } = document.body;

export const liveUrl = dataset.live;
export const campaignUrl = liveUrl.replace(/live\/[^/]+$/, "");
export const isStill = dataset.page === "still";
export const seat = dataset.seat;
export const csrf = dataset.csrf;
export const params = new URLSearchParams(dataset.params);

/** An address in this campaign, for a GM who may be looking as a player. */
export function address(path) {
  const url = new URL(path, new URL(campaignUrl, location));
  if (params.has("as")) url.searchParams.set("as", params.get("as"));
  return url.pathname + url.search + url.hash;
}

export function emit(target, name, detail) {
  const from = target.isConnected ? target : document;
  return from.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, cancelable: true }));
}
