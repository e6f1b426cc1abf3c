// Selects the truths that the Bet field suggests, and the one that Enter bets.
import { containsWords, listNormalizedWords } from "./matching.js";

const MIN_QUERY_LENGTH = 2;
const MIN_COMPLETION_LENGTH = 3;
const MAX_SUGGESTION_COUNT = 5;

/** In order of precedence. Only the first two are selected without an arrow key. */
const Rank = { EQUAL: 0, UNFINISHED_WORD: 1, WORD_PREFIX: 2, SUBSTRING: 3, NONE: 4 };

/**
 * @param {string} wording
 * @param {string[]} queryWords
 */
function computeRank(wording, queryWords) {
  const words = listNormalizedWords(wording);
  if (words.join(" ") === queryWords.join(" ")) return Rank.EQUAL;
  if (!containsWords(wording, queryWords)) return Rank.NONE;
  if (!queryWords.every((prefix) => words.some((word) => word.startsWith(prefix)))) {
    return Rank.SUBSTRING;
  }
  const isInOrder = ` ${words.join(" ")}`.includes(` ${queryWords.join(" ")}`);
  const isLastWordComplete = words.includes(queryWords.at(-1) ?? "");
  return isInOrder && !isLastWordComplete ? Rank.UNFINISHED_WORD : Rank.WORD_PREFIX;
}

/**
 * `isFirstSelected` is true only if `query` equals the first match or stops inside one of its
 * words. Text that ends with a whole word, a space or punctuation can be a new Bet.
 * @param {HTMLOptionElement[]} truths
 * @param {string} query
 */
export function matchTruths(truths, query) {
  const queryWords = listNormalizedWords(query);
  const queryLength = queryWords.join("").length;
  const isSearchable = queryLength >= MIN_QUERY_LENGTH && !/\n|\[\[/.test(query);
  const rankedTruths = (isSearchable ? truths : [])
    .map((truth) => ({ truth, rank: computeRank(truth.value, queryWords) }))
    .filter(({ rank }) => rank !== Rank.NONE)
    .sort((first, second) => first.rank - second.rank)
    .slice(0, MAX_SUGGESTION_COUNT);
  const bestRank = rankedTruths[0]?.rank;
  const canComplete = queryLength >= MIN_COMPLETION_LENGTH && /\p{L}$/u.test(query);
  return {
    matches: rankedTruths.map(({ truth }) => truth),
    isFirstSelected: bestRank === Rank.EQUAL || (bestRank === Rank.UNFINISHED_WORD && canComplete),
  };
}
