import { hash } from 'node:crypto'
import { configure } from 'safe-stable-stringify'
import type { Handle } from '../../core/handle.ts'
import { LIMITS } from '../../model/limits.ts'
import type { SourceRecord } from './source.ts'

export interface ImportReport {
  stored: number
  /** Of those, how many wait for review or seem to contradict another. */
  queued: number
  /** Already in the store. */
  duplicates: number
  /** Skipped, because their text was erased from this scope. */
  erased: number
  failed: number
  /** The first hundred that failed. */
  problems: { line: number; message: string }[]
  /** The kinds of secret that were taken out. */
  redacted: string[]
}

/** A batch is one transaction. It is kept small enough not to hold up other writers for long. */
const BATCH_RECORDS = 2000
const BATCH_CHARACTERS = 2_000_000
const MOST_PROBLEMS = 100

/** No valid input is deeper, and an invalid one may be deep enough to overflow the stack. */
const stringify = configure({ maximumDepth: LIMITS.valueDepth + 4 })

type Input = Record<string, unknown>

/** Saves what can be saved of the records, and names the rest. Doing it again adds nothing. */
export async function importRecords(
  memory: Handle,
  records: AsyncIterable<SourceRecord>,
  defaults: Input = {},
): Promise<ImportReport> {
  const report: ImportReport = {
    stored: 0,
    queued: 0,
    duplicates: 0,
    erased: 0,
    failed: 0,
    problems: [],
    redacted: [],
  }
  const fail = (line: number, message: string): void => {
    if (++report.failed <= MOST_PROBLEMS) report.problems.push({ line, message })
  }
  const redacted = new Set<string>()
  const keyed = repeatGuard()

  for await (const batch of batchesOf(records)) {
    const inputs = batch.flatMap((record) =>
      'input' in record ? [keyed({ ...defaults, ...record.input })] : [],
    )
    const results = (await memory.rememberEach(inputs)).values()
    for (const record of batch) {
      if ('problem' in record) {
        fail(record.line, record.problem)
        continue
      }
      const result = results.next().value
      if (result?.outcome === 'refused') {
        if (result.code === 'ERASED') report.erased++
        else fail(record.line, result.message)
      } else if (result) {
        report[result.outcome === 'stored' ? 'stored' : 'duplicates']++
        const isQueued = result.standing === 'pending' || result.conflicts.length > 0
        if (isQueued && result.outcome === 'stored') report.queued++
        for (const kind of result.redacted) redacted.add(kind)
      }
    }
  }
  return { ...report, redacted: [...redacted].sort() }
}

/**
 * Turns, replacements, and memories that have expired or whose claims were followed, are never
 * duplicates, so a second import would store them again. Each that could be one gets an idempotency
 * key from its content, and from how often that content has come before.
 */
function repeatGuard(): (input: Input) => Input {
  const seen = new Map<string, number>()
  return (input) => {
    const { kind, validUntil, claims, replaces } = input
    if (kind !== 'turn' && (validUntil ?? claims ?? replaces) === undefined) return input
    const content = hash('sha256', stringify(input), 'base64url')
    const occurrence = (seen.get(content) ?? 0) + 1
    seen.set(content, occurrence)
    return { idempotencyKey: `import:${content}:${occurrence}`, ...input }
  }
}

/** Undated claims of one commit tie, so a second on the same key starts a new batch, and wins. */
async function* batchesOf(records: AsyncIterable<SourceRecord>): AsyncGenerator<SourceRecord[]> {
  let batch: SourceRecord[] = []
  let characters = 0
  const claimed = new Set<string>()
  for await (const record of records) {
    const input = 'input' in record ? record.input : {}
    const keys = undatedKeys(input)
    const isFull = batch.length >= BATCH_RECORDS || characters >= BATCH_CHARACTERS
    if (isFull || keys.some((key) => claimed.has(key))) {
      yield batch
      batch = []
      characters = 0
      claimed.clear()
    }
    batch.push(record)
    characters += typeof input.text === 'string' ? input.text.length : 0
    for (const key of keys) claimed.add(key)
  }
  if (batch.length > 0) yield batch
}

function undatedKeys({ claims, validFrom, observedAt }: Input): string[] {
  if (!Array.isArray(claims) || (validFrom ?? observedAt) !== undefined) return []
  return claims
    .filter((claim) => claim?.validFrom === undefined)
    .map((claim) => stringify([claim?.subject, claim?.key]) ?? '')
}
