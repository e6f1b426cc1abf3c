// The page holds every step of a resolution. This puts them away, and deals them out one by one.
const replay = document.querySelector("[data-replay]");
const part = (name) => replay.querySelector(`[data-replay-${name}]`);
const beats = () => [...replay.querySelectorAll("[data-beat]")];

function showUpTo(count) {
  const all = beats();
  const over = count >= all.length;
  all.forEach((beat, place) => (beat.hidden = place >= count));
  part("controls").hidden = over;
  part(over ? "start" : "next").focus({ preventScroll: true });
  return all[count - 1];
}

function deal(count) {
  const beat = showUpTo(count);
  part("said").textContent = beat.innerText;
  beat.scrollIntoView({ block: "nearest" });
}

if (replay) {
  part("start").addEventListener("click", () => deal(1));
  part("next").addEventListener("click", () => deal(beats().findIndex((beat) => beat.hidden) + 1));
  part("all").addEventListener("click", () => showUpTo(Infinity));
}
