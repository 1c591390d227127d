import type { ExtractedClaim, KnownFact, KnownKey, Turn } from '../../model/extraction/extractor.ts'

type Answer<T> = T | Promise<T>

export interface Model {
  /** Give another version another name: vectors are then rebuilt, and `reprocess` tells them apart. */
  name: string
  /** Whether texts stay on this machine. If not, it is never given a private memory. */
  local: boolean
  /** Frees what it holds. */
  close?(): Promise<void>
}

export interface ModelCall {
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal
}

export interface EmbedCall extends ModelCall {
  /** Some models are told whether a text is a question or something to be found. */
  purpose: 'query' | 'passage'
}

/** What a model expects before a query, and before a text that is to be found. */
export type Prefixes = Record<EmbedCall['purpose'], string>

interface RankingModel extends Model {
  /** Whether it knows only English. Other text is then ranked without it. */
  isEnglish?: boolean
}

export interface Embedder extends RankingModel {
  /** Stands for whatever else its vectors depend on, such as its prefixes. */
  variant?: string | undefined
  /** What the relevance floor is raised by, where calibration alone was measured to leave it too low. */
  margin?: number | undefined
  /** A vector for each text, all of one length. */
  embed(texts: string[], call: EmbedCall): Answer<ArrayLike<number>[]>
}

export interface Reranker extends RankingModel {
  /** For each text, how likely it is to answer the query: from 0 to 1, or as log-odds. */
  rerank(query: string, texts: string[], call: ModelCall): Answer<ArrayLike<number>>
}

export interface MeteredCall extends ModelCall {
  /** Says how many tokens the call took. Otherwise a remote model is charged an estimate. */
  spent(tokens: number): void
}

export interface ExtractCall extends MeteredCall {
  /** Those in use, and some usual ones. Take one of them wherever it fits. */
  keys: KnownKey[]
  /** The turns right before, oldest first, and what is known so far. */
  earlier: Turn[]
  facts: KnownFact[]
  /** What the built-in extractor finds, for one that adds to that. */
  builtIn(): Promise<ExtractedClaim[]>
}

export interface Extractor extends Model {
  extract(turn: Turn, call: ExtractCall): Answer<ExtractedClaim[]>
}

/** An extractor as the store uses it, which may read several turns of a thread in one call. */
export interface TurnReader extends Model {
  turnsACall: number
  /** The claims of each turn. `builtIn` is of the first. */
  read(turns: Turn[], call: ExtractCall): Promise<unknown[]>
}

export interface Prompt {
  system: string
  prompt: string
  /** If it is set, the answer must be JSON of this schema. */
  schema?: object
}

export interface LanguageModel extends Model {
  complete(prompt: Prompt, call: MeteredCall): Answer<string>
}

/** The most that one tenant may ask of the extractor and the narrator in a day of UTC. */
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
  /** How long a recall waits for each, in milliseconds. */
  timeout: number
}
