// The hidden inputs of `{% edit_base %}`. Each identifies the text that its field was edited from.

/**
 * @param {HTMLFormElement | null} form
 * @param {string} fieldName
 * @returns {HTMLInputElement | null}
 */
export function findBaseInput(form, fieldName) {
  return form?.querySelector(`[data-base="${fieldName}"]`) ?? null;
}

/**
 * Make the text that was just saved the base of the next save from `form`.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} bases By field name.
 */
export function advanceBases(form, bases = {}) {
  for (const [fieldName, base] of Object.entries(bases)) {
    const input = findBaseInput(form, fieldName);
    if (input) input.value = base;
  }
}

/**
 * @param {HTMLFormElement | null} form
 * @returns {FormData} The bases of `form`, for a button that deletes the text that it shows.
 */
export function collectBases(form) {
  const fields = new FormData();
  for (const base of new FormData(form ?? undefined).getAll("base")) fields.append("base", base);
  return fields;
}
