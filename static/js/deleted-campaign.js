// Loads the requested page again once its deleted campaign is restored.
const INTERVAL_MILLISECONDS = 5_000;

const tableUrl = document.querySelector("[data-table-url]")?.getAttribute("data-table-url") ?? "";
const controller = new AbortController();

async function loadPageIfRestored() {
  if (document.hidden) return;
  const request = fetch(tableUrl, { redirect: "manual", signal: controller.signal });
  const response = await request.catch(() => null);
  // `location.reload` would repeat a POST request.
  if (response?.ok) location.replace(location.pathname + location.search);
}

setInterval(loadPageIfRestored, INTERVAL_MILLISECONDS);
// The restore form has its own redirect, whose message a concurrent request would consume.
document.addEventListener("submit", () => controller.abort());
