/** Time grows faster than length, and small models were trained on no more. It must be even. */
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

/** Runs one text at a time, since its result must not depend on what shares its batch. */
export type Network = (tokens: TokenizedText) => Output | Promise<Output>
