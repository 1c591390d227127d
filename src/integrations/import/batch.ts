import type { UncheckedInput } from '../formats/source.ts'
import { stringify } from './repeat-guard.ts'

/**
 * A batch is one transaction. It is kept small enough not to hold up other writers for long, and
 * because the audit log takes 256 events at a time from the outbox, each naming all its memories.
 */
const BATCH_RECORDS = 500
const BATCH_CHARACTERS = 2_000_000

/** Records that will be written in one transaction. */
export class ImportBatch<T> {
  readonly items: T[] = []
  readonly #claimed = new Set<string>()
  #characters = 0

  /** Undated claims in one commit would tie, so a second claim on a key starts a new batch, where it wins. */
  hasRoomFor(input: UncheckedInput): boolean {
    const isFull = this.items.length >= BATCH_RECORDS || this.#characters >= BATCH_CHARACTERS
    return !isFull && !undatedKeys(input).some((key) => this.#claimed.has(key))
  }

  add(item: T, input: UncheckedInput): void {
    this.items.push(item)
    this.#characters += typeof input.text === 'string' ? input.text.length : 0
    for (const key of undatedKeys(input)) this.#claimed.add(key)
  }
}

function undatedKeys({ claims, validFrom, observedAt }: UncheckedInput): string[] {
  if (!Array.isArray(claims) || (validFrom ?? observedAt) !== undefined) return []
  return claims
    .filter((claim) => claim?.validFrom === undefined)
    .map((claim) => stringify([claim?.subject, claim?.key]) ?? '')
}
