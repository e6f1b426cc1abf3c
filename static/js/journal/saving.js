// Keeps a save of the journal's editor from using outdated text.
export {};

// History navigation restores the editor with the base that it had before the last save.
addEventListener("pageshow", ({ persisted }) => {
  const [navigation] = performance.getEntriesByType("navigation");
  const { type } = /** @type {PerformanceNavigationTiming} */ (navigation);
  if (persisted || type === "back_forward") location.reload();
});
