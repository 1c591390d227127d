/**
 * All the ranking weights. They are round values, tuned on half of LoCoMo, a fifth of LongMemEval-S and half of the
 * coding questions. The benchmark ablates them one by one, to show what each contributes.
 */
export const WEIGHTS = {
  /** BM25: how fast repeats of a term stop counting. */
  k1: 1.2,
  /** BM25: how much a long text is discounted. */
  b: 0.75,
  /** The share of a term's idf that is computed over threads, since a thread repeats its topic's words. */
  idfInThreads: 0.5,
  /** The weight of a query word that any question might contain. */
  lightWord: 0.4,
  /** The weight of each three-letter piece of a word that is not English. */
  piece: 0.25,

  /** The shares that a turn gets of the preceding turns' scores, nearest first. */
  fromEarlierTurns: [0.35, 0.25],
  /** The share of the preceding turn's score, if that turn asks a question. */
  fromQuestion: 0.7,
  /** The shares that a turn gets of the following turns' scores, nearest first. */
  fromLaterTurns: [0.25, 0.1],
  /** What the best thread adds to each of its turns, as a share of the best match. */
  thread: 0.5,
  /** The boost for what a speaker named in the query said. */
  speaker: 1.75,
  /** The weight of a speaker's name as a word in a turn: just enough to find the turn. Not tuned. */
  greeting: 0.01,

  /** The boost for a memory that was observed in a period that the query names, or that mentions the period. */
  period: 2,
  /** What a period adds even if no word matches, as a share of the best match. */
  periodAlone: 0.3,
  /** The boosts for mentioning when something happened: in a turn, and if the query asks when. */
  datedTurn: 1.15,
  datedAnswer: 1.3,

  /** A turn with fewer terms than this is damped, down to `shortestTurn` for one with none. */
  shortTurnTerms: 8,
  shortestTurn: 0.5,
  /** The factor for a turn whose origin is not the user. */
  othersTurn: 0.6,
  /** The factor for a turn that is more about the listener than about the speaker. */
  addressingTurn: 0.8,
  /** The boost for the first turn of a thread, which brings the news. */
  openingTurn: 1.15,

  /** What each step of importance from the default adds: enough to settle a near tie. */
  importance: 0.05,
  /** The factors for memories that are not current. No benchmark has any, so these are not tuned. */
  standing: { contested: 0.9, stale: 0.75, superseded: 0.6 },
  /** The boost for a relation to another of the best memories. Not tuned. */
  related: 1.15,
  /** The factor for a near-duplicate of a better-ranked memory. */
  repeat: 0.4,

  /** What the memory nearest in meaning gains, as a share of the best match. */
  meaning: 1,
  /** The exponent applied to nearness. Above 1, the nearest memories stand out. */
  meaningFalloff: 1.5,
  /** The share of a turn's gain that goes to the other turns of its thread. */
  meaningInThread: 0.3,
  /** How much each step of the reranker's log-odds changes the logarithm of a score. */
  reranker: 0.06,
}
