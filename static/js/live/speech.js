// What arrives with `data-say` is read aloud once. What was there on arrival is not.
const spoken = document.getElementById("spoken");
const said = new Set();

export function announce(words) {
  spoken.append(Object.assign(document.createElement("p"), { textContent: words.trim() }));
  while (spoken.children.length > 10) spoken.firstChild.remove();
}

/** A picture, such as a row of dice, is said by its label. */
function wordsOf(element) {
  const copy = element.cloneNode(true);
  for (const picture of copy.querySelectorAll("[role=img]")) picture.replaceWith(picture.ariaLabel);
  return copy.textContent;
}

function unsaid() {
  return [...document.querySelectorAll("[data-say]")].filter((element) => {
    const key = `${element.closest("[id]").id} ${element.dataset.say}`;
    return !said.has(key) && said.add(key);
  });
}

unsaid();
document.addEventListener("live:patched", () => {
  for (const element of unsaid()) announce(element.dataset.say || wordsOf(element));
});
