// Where a character of a textarea is on screen. Browsers do not say, so a copy is laid out.
const COPIED = ["font", "letterSpacing", "padding", "borderTopWidth", "borderLeftWidth", "direction", "tabSize"];

export function placeOf(field, index) {
  const style = getComputedStyle(field);
  const copy = Object.assign(document.createElement("div"), { className: "caret-copy" });
  for (const name of COPIED) copy.style[name] = style[name];
  copy.style.width = `${field.clientWidth + field.clientLeft}px`;
  const mark = Object.assign(document.createElement("span"), { textContent: field.value[index] });
  copy.append(field.value.slice(0, index), mark);
  document.body.append(copy);
  const frame = field.getBoundingClientRect();
  const top = frame.top + copy.clientTop + mark.offsetTop - field.scrollTop;
  const place = { left: frame.left + mark.offsetLeft, top, bottom: top + mark.offsetHeight };
  copy.remove();
  return place;
}

/** Replace part of a field's text as typing would, so that undo and drafts follow. */
export function type(field, text, start = field.selectionStart, end = field.selectionEnd) {
  field.focus();
  field.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}
