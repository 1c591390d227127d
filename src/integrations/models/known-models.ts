import type { Prefixes } from '../../core/models/model.ts'

/** The preset values of `models`. None has a reranker, since no reranker improves results enough. */
export const PRESETS = {
  /** all-MiniLM-L6-v2, as Hugging Face's Transformers.js publishes it at 8 bits. */
  local: { embedder: 'Xenova/all-MiniLM-L6-v2', megabytes: 24 },
  multilingual: { embedder: 'ibm-granite/granite-embedding-97m-multilingual-r2', megabytes: 221 },
}
export type Preset = keyof typeof PRESETS

export function presetNamed(name: unknown): Preset | undefined {
  return (Object.keys(PRESETS) as Preset[]).find((preset) => preset === name)
}

const FOR_SEARCH = {
  query: 'Represent this sentence for searching relevant passages: ',
  passage: '',
}

/** Models that were trained with prefixes. Most document them only in prose, and an endpoint has no config files to read. */
const PREFIXES: [name: RegExp, Prefixes][] = [
  [/\be5-(?:small|base|large)(?:-v2)?(?:$|[:/\\])/i, { query: 'query: ', passage: 'passage: ' }],
  [/nomic-embed-text/i, { query: 'search_query: ', passage: 'search_document: ' }],
  [/embeddinggemma/i, { query: 'task: search result | query: ', passage: 'title: none | text: ' }],
  [/mxbai-embed-large|bge-(?:small|base|large)-en/i, FOR_SEARCH],
]

const ENGLISH =
  /(?:all|multi-qa)-(?:minilm|mpnet)|ms-marco|(?<!multilingual-)\be5-(?:small|base|large)|mxbai-embed-(?:large|xsmall)|nomic-embed-text(?!-v2)|-en(?:glish)?(?:$|[-:/\\])/i

/** What to add to the relevance floor. Granite scores generic requests as closer to notes than its calibration predicts. */
export function marginOf(model: string): number | undefined {
  return /granite-embedding/i.test(model) ? 0.06 : undefined
}

export function prefixesOf(model: string): Prefixes | undefined {
  return PREFIXES.find(([name]) => name.test(model))?.[1]
}

/** Whether the model is known to be trained only on English. */
export function isEnglishModel(model: string): boolean {
  return ENGLISH.test(model.split(/[/\\]/).filter(Boolean).at(-1) ?? '')
}
