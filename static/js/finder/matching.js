// Matches typed text against a wording, ignoring case, accents and punctuation.

/** Letters that Unicode decomposition leaves unchanged. @type {Record<string, string>} */
const REPLACEMENTS = { æ: "ae", œ: "oe", ß: "ss", þ: "th", ð: "d", đ: "d", ø: "o", ł: "l", ı: "i" };

/** @param {string} text */
export function normalizeText(text) {
  const unaccented = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return unaccented.replace(/./gu, (letter) => REPLACEMENTS[letter] ?? letter);
}

/** @param {string} text */
export function listNormalizedWords(text) {
  return [...(normalizeText(text).match(/[\p{L}\p{N}\p{So}]+/gu) ?? [])];
}

/**
 * Return whether each of `queryWords` occurs in `text`. An apostrophe in `text` may be left out.
 * @param {string} text
 * @param {string[]} queryWords
 */
export function containsWords(text, queryWords) {
  const normalized = listNormalizedWords(text.replace(/['‘’]/g, "")).join(" ");
  return queryWords.every((word) => normalized.includes(word));
}
