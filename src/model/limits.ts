const KB = 1024

/** Every bound on what goes in and what comes out. */
export const LIMITS = {
  textBytes: 256 * KB,
  queryBytes: 16 * KB,
  /** An actor, a scope value, a tag, a speaker, a thread, a subject, or any kind of key. */
  nameBytes: 256,
  /** A `ref`, a metadata value, a secret pattern; and as JSON, a claim's value or condition. */
  valueBytes: 4 * KB,
  valueDepth: 8,
  tags: 64,
  /** Fields in metadata, a context, a condition, or an object inside a value. */
  fields: 64,
  claims: 64,
  cites: 1000,
  /** External texts, such as tool results, that one call reports as seen. */
  noticed: 100,
  anchors: 32,
  anchorBytes: KB,
  /** The size of an anchored file. */
  anchoredFileBytes: 16 * KB * KB,
  /** Memories in one `rememberAll`, and ids in one `forget`. */
  batch: 10_000,
  recallItems: 200,
  recallTokens: 200_000,
  pageItems: 1000,
  /** A page of `list` or `history` ends early once it reaches this size. */
  pageBytes: 8 * KB * KB,
  /** Related memories that `why` names in each direction. */
  relatives: 100,
  /** Ids in a fact's `evidence`, and in its `dissent`. */
  evidence: 50,
  /** Values in the fact of a many-valued key. */
  members: 1000,
  /** Steps of a walk over relations. */
  relationDepth: 5,
  /** How many characters of a turn an extractor reads. */
  extractedCharacters: 16_000,
  /** For a view: its total lines, the blocks in a template, and the nesting depth of pages. */
  viewLines: 1000,
  blocks: 50,
  pageDepth: 4,
  steps: 50,
  secretPatterns: 100,
  /** Access rules, retention rules, legal holds and restrictions of one tenant, together. */
  rules: 10_000,
  /** Rules created from one narrower scope, so that one customer cannot use up the tenant's quota. */
  rulesOfScope: 100,
} as const

/** Formats as "10,000". `toLocaleString` would load locale data, which takes a tenth of a hook's run time. */
export function inDigits(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')
}
