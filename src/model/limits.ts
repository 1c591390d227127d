const KB = 1024

/** Every bound on what goes in and what comes out. */
export const LIMITS = {
  textBytes: 256 * KB,
  queryBytes: 16 * KB,
  /** An actor, a scope value, a tag, a speaker, a thread, a metadata key, an idempotency key. */
  nameBytes: 256,
  /** A `ref`, a metadata value, a secret pattern. */
  valueBytes: 4 * KB,
  tags: 64,
  metadataFields: 64,
  cites: 1000,
  /** Memories in one `rememberAll`, and ids in one `forget`. */
  batch: 10_000,
  recallItems: 200,
  recallTokens: 200_000,
  pageItems: 1000,
  /** A page of `list` ends early once it holds this much. */
  pageBytes: 8 * KB * KB,
  /** Related memories that `why` names in each direction. */
  relatives: 100,
  secretPatterns: 100,
} as const
