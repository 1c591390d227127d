import { isDeepStrictEqual } from 'node:util'
import { memoryInput } from '../../model/memory/memory-input.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { redactor, redactText } from '../../model/secrets/redaction.ts'
import { ID_FIELDS, inputsOf, type Write } from './write.ts'

/** A write with its secrets redacted, which is safe to save on disk. */
export interface RedactedCopy {
  write: Write
  /** For each of its memories, the kinds of secret that were taken out. */
  redacted: string[][]
}

type Fields = Record<string, unknown>

const REDACTED_FIELDS = ['text', 'tags', 'anchors', 'metadata', 'speaker', 'thread', 'ref'] as const

/** The format of the idempotency keys that an outbox generates. */
const RANDOM_KEY = /^[\da-f]{32}$/

export function redactedCopy(write: Write, patterns: readonly SecretPattern[]): RedactedCopy {
  const redact = redactor(patterns)
  const request: Fields = JSON.parse(write.body)
  const inputs = inputsOf(write.operation, request)
  const redacted = inputs.map((input) => {
    const given = memoryInput.safeParse(input).data
    if (!given) return []
    const { draft, redacted: kinds } = redact(given)
    // Only what changes is set, since a correction inherits each field that it leaves out.
    for (const field of REDACTED_FIELDS)
      if (!isDeepStrictEqual(draft[field], given[field])) input[field] = draft[field]
    for (const [at, { key, subject, value, when, unless }] of draft.claims.entries())
      Object.assign((input.claims as Fields[])[at] ?? {}, { key, subject, value, when, unless })
    return kinds
  })
  for (const part of [request, ...inputs]) redactIds(part)
  const body = JSON.stringify(request)
  const isRedacted = body !== JSON.stringify(JSON.parse(write.body))
  return { write: isRedacted ? { ...write, body, isRedacted } : write, redacted }
}

/** Version 0.1 saved writes unredacted, and did not record which keys it had generated. */
export function upgraded(old: Write): Write {
  const ownKeys = inputsOf(old.operation, JSON.parse(old.body))
    .map(({ idempotencyKey }) => String(idempotencyKey))
    .filter((key) => RANDOM_KEY.test(key))
  const refusal = old.refusal && { ...old.refusal, message: redactText(old.refusal.message, []) }
  return { ...redactedCopy(old, []).write, ownKeys, refusal }
}

/** Id fields accept any short string, so redact them too. A value that contains a secret was never a valid id. */
function redactIds(part: Fields): void {
  const clean = (id: unknown): unknown => (typeof id === 'string' ? redactText(id, []) : id)
  for (const field of ID_FIELDS) {
    const named = part[field]
    if (named !== undefined) part[field] = Array.isArray(named) ? named.map(clean) : clean(named)
  }
}
