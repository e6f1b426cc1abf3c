// What is wrong with this page on a phone: whatever scrolls sideways, and targets under 44 px.
() => {
  const faults = new Set();
  const blame = (fault, element) => faults.add(`${fault}: ${element.outerHTML.replace(/\s+/g, " ").slice(0, 140)}`);
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());

  // WCAG leaves alone a link within a sentence, whose size is that of the line.
  function inSentence(link) {
    const around = link.parentElement;
    if (!link.matches("a, .in-prose") || !getComputedStyle(link).display.startsWith("inline")) return false;
    return link.closest(".prose") || [...around.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\p{L}/u.test(node.data));
  }

  // A box is ticked by its label, and a link that stretches over its card by the whole card.
  function touched(control) {
    if (control.matches("[type=checkbox], [type=radio], .unseen")) return control.labels[0] ?? control;
    const { position, inset } = getComputedStyle(control, "::after");
    return position === "absolute" && inset === "0px" ? control.offsetParent : control;
  }

  function measure() {
    for (const box of shown("html, dialog, [data-pane], .menu > div")) {
      if (box.scrollWidth > box.clientWidth) blame(`${box.scrollWidth} px wide`, box);
    }
    for (const menu of shown(".menu > div")) {
      const { left, right } = menu.getBoundingClientRect();
      if (left < 0 || right > innerWidth) blame("off the screen", menu);
    }
    const within = document.querySelector("dialog[open]") ? "dialog" : "body";
    for (const control of shown(`${within} :is(a[href], button, input, select, textarea, summary):not(.skip)`)) {
      const target = touched(control);
      const { width, height } = target.getBoundingClientRect();
      if (Math.min(width, height) < 43.5 && !inSentence(control)) blame(`${Math.round(width)} by ${Math.round(height)} px`, target);
    }
  }

  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const tab of ["scene", "sheet", "log", "balance"]) {
    const button = document.querySelector(`body:not(:has(dialog[open])) .table-tabs [data-tab=${tab}]`);
    if (!button && tab !== "balance") continue;
    if (button?.checkVisibility()) button.click();
    for (const details of folded) details.open = true;
    measure();
  }
  for (const details of folded) details.open = false;
  return [...faults];
}
