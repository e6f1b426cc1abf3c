// The table page loads htmx only when a dialog needs it.

/** @type {HTMLScriptElement | undefined} */
let script;

/**
 * Activate the `hx-` attributes in `container`.
 * @param {Element} container
 */
export function processHtmx(container) {
  const htmx = Reflect.get(window, "htmx");
  if (htmx) return htmx.process(container);
  if (script?.isConnected || !container.querySelector("[hx-get], [hx-post]")) return;
  script = document.createElement("script");
  script.src = document.getElementById("htmx-source")?.dataset.url ?? "";
  // The next dialog retries. Once loaded, htmx processes the whole document.
  script.addEventListener("error", () => script?.remove());
  document.head.append(script);
}
