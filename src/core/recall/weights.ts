/**
 * Every weight of ranking. They are round values that were not fitted: on half of LoCoMo, the
 * nearby values that were tried moved recall@10 by less than 0.005 either way.
 */
export const WEIGHTS = {
  /** BM25: how fast repeats of a term stop counting. */
  saturation: 1.2,
  /** BM25: how much a long text is discounted. */
  lengthDiscount: 0.5,
  /** What a turn takes from the turns before it, nearest first. An answer follows its question. */
  fromEarlierTurns: [0.5, 0.25],
  /** What a turn takes from the turns after it, nearest first. */
  fromLaterTurns: [0.25, 0.1],
  /** What the best thread adds to each of its turns, as a share of the best match. */
  thread: 0.5,
  /** What a speaker's name in the query is worth as a search term in turns, where it is a greeting. */
  nameAsTerm: 0.1,
  /** The boost for what a speaker named in the query said. */
  speaker: 1.75,
  /** The boost for what was observed in a period named in the query. */
  period: 2,
  /** A turn with fewer terms than this is damped, down to `shortestTurn` for one with none. */
  shortTurnTerms: 8,
  shortestTurn: 0.5,
  /** What a turn is worth when its origin is not the user. */
  othersTurn: 0.6,
  /** What each step of importance from the default adds: enough to settle a near tie. */
  importance: 0.05,
} as const
