// The shared screen of a room: full screen, and no sleep.
const button = /** @type {HTMLElement} */ (document.getElementById("full-screen"));

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("fullscreenchange", () => {
  button.hidden = document.fullscreenElement !== null;
});

function requestWakeLock() {
  // It needs a secure context, and a browser may refuse it to save its battery.
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

// A browser releases the lock whenever the page is hidden.
document.addEventListener("visibilitychange", requestWakeLock);
requestWakeLock();
