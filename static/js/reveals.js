// Brings into view what the roll has just shown, or asks of me, unless I am typing or choosing.
const MOMENTS = [".ask.mine", ".thrown:has(button.die)", ".verdict", ".thrown:not(:has(.awaited))"];
const found = (selector) => [...document.querySelectorAll(`#table-balance :is(#sides, #board-foot) ${selector}[id]`)];
// The last dice are seen to land before the verdict takes the eye.
const LANDING = 1_200;
let known = new Set(MOMENTS.flatMap(found));

function show(moment) {
  if (document.activeElement.matches("#table-balance :is(input, textarea):not(:placeholder-shown)")) return;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  // The verdict comes with the choices under it.
  (moment?.closest("#board-foot") ?? moment)?.scrollIntoView({ block: "nearest", behavior: calm ? "auto" : "smooth" });
}

document.addEventListener("live:patched", () => {
  // Roll is replaced by Reveal, which takes over its focus.
  if (document.activeElement.id === "board-actions") document.getElementById("roll")?.focus();
  const present = MOMENTS.flatMap(found);
  const [first, dice] = present.filter((element) => !known.has(element));
  known = new Set(present);
  if (dice && first.matches(".verdict")) {
    show(dice);
    setTimeout(show, LANDING, first);
  } else show(first);
});

// Whoever arrives, or comes back from another tab, finds what the table is waiting for.
const catchUp = () => show(found(".ask.mine")[0] ?? found(".thrown:has(button.die)")[0] ?? found(".verdict")[0]);
document.addEventListener("table:tab", ({ detail }) => detail === "balance" && catchUp());
document.fonts.ready.then(catchUp);
// A notice takes its height from the board, which would push the verdict out of view.
new ResizeObserver(catchUp).observe(document.getElementById("notices"));
