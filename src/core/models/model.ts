import type { ExtractedClaim, KnownFact, KnownKey, Turn } from '../../model/extraction/extractor.ts'

type Answer<T> = T | Promise<T>

export interface Model {
  /** Give each version of a model its own name. Vectors are then rebuilt, and `reprocess` tells the versions apart. */
  name: string
  /** Whether texts stay on this machine. A remote model is never given a private memory. */
  local: boolean
  /** Frees the model's resources. */
  close?(): Promise<void>
}

export interface ModelCall {
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal
}

export interface EmbedCall extends ModelCall {
  /** Some models embed a query differently from a passage to be searched. */
  purpose: 'query' | 'passage'
}

/** The text that a model expects before a query, and before a passage. */
export type Prefixes = Record<EmbedCall['purpose'], string>

interface RankingModel extends Model {
  /** Whether the model supports only English. Other text is then ranked without it. */
  isEnglish?: boolean
}

export interface Embedder extends RankingModel {
  /** Identifies anything else that the vectors depend on, such as the prefixes. */
  variant?: string | undefined
  /** Added to the relevance floor, for a model whose floor was measured to be too low after calibration. */
  margin?: number | undefined
  /** A vector for each text, all of one length. */
  embed(texts: string[], call: EmbedCall): Answer<ArrayLike<number>[]>
}

export interface Reranker extends RankingModel {
  /** For each text, how likely it is to answer the query: from 0 to 1, or as log-odds. */
  rerank(query: string, texts: string[], call: ModelCall): Answer<ArrayLike<number>>
}

export interface MeteredCall extends ModelCall {
  /** Reports how many tokens the call used. If it is not called, a remote model is charged an estimate. */
  spent(tokens: number): void
}

export interface ExtractCall extends MeteredCall {
  /** The keys in use, and some common ones. Reuse one of them wherever it fits. */
  keys: KnownKey[]
  /** The preceding turns, oldest first, and the facts known so far. */
  earlier: Turn[]
  facts: KnownFact[]
  /** The built-in extractor's claims, for an extractor that builds on them. */
  builtIn(): Promise<ExtractedClaim[]>
}

export interface Extractor extends Model {
  extract(turn: Turn, call: ExtractCall): Answer<ExtractedClaim[]>
}

/** An extractor as the store uses it, which may read several turns of a thread in one call. */
export interface TurnReader extends Model {
  turnsACall: number
  /** Returns the claims of each turn. `call.builtIn` covers only the first turn. */
  read(turns: Turn[], call: ExtractCall): Promise<unknown[]>
}

export interface Prompt {
  system: string
  prompt: string
  /** If set, the answer must be JSON that matches this schema. */
  schema?: object
}

export interface LanguageModel extends Model {
  complete(prompt: Prompt, call: MeteredCall): Answer<string>
}

/** The most that one tenant may spend on the extractor and the narrator per UTC day. */
export interface Budget {
  tokens: number
  calls?: number | undefined
}

export interface ModelSet {
  extractor?: TurnReader | undefined
  /** Writes views as prose. */
  narrator?: LanguageModel | undefined
  budget: Budget
  embedder?: Embedder | undefined
  reranker?: Reranker | undefined
  /** How long a recall waits for the embedder or the reranker, in milliseconds. */
  timeout: number
}
