// What templates/notifications/head.html passes to the scripts, and requests with its CSRF token.

/**
 * @typedef {"unreadUrl" | "subscriptionUrl" | "workerUrl" | "badgedIconUrl" | "csrf" | "campaign"
 *   | "user" | "session"} ConfigKey
 */
export const config = /** @type {Record<ConfigKey, string>} */ (
  document.getElementById("notifications-script")?.dataset
);

/**
 * A redirect to the sign-in page gives a response that is not `ok`.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} url
 * @param {Record<string, string>} [fields]
 */
export function sendRequest(method, url, fields) {
  return fetch(url, {
    method,
    headers: { "X-CSRFToken": config.csrf },
    body: fields && new URLSearchParams(fields),
    redirect: "manual",
  });
}
