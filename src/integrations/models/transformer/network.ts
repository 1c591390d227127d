/** Attention time grows quadratically with length, and small models were not trained on longer texts. Must be even. */
export const MOST_TOKENS = 384

export interface TokenizedText {
  ids: number[]
  /** For each token, whether it is of the first text of a pair (0) or of the second (1). */
  types: number[]
}

/** A vector for each token, one for the whole text, or a reranker's single score. */
export interface Output {
  values: Float32Array
  width: number
}

/** Runs one text at a time, so that a result never depends on the other texts in a batch. */
export type Network = (tokens: TokenizedText) => Output | Promise<Output>
