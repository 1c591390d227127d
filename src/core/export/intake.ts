import * as z from 'zod'
import { idSetOf, idsOf, keyBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import type { Checked } from '../../model/export/record.ts'
import { reachOf } from '../../model/identity.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { reaches } from '../../model/scope.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { expectOwnUser } from '../marks/authority.ts'
import type { Prepared } from '../write/prepare.ts'
import type { Arrivals } from './arrivals.ts'
import type { Marked } from './marks.ts'

export const importResult = z.object({
  /** Counts of memories. */
  stored: z.int(),
  duplicates: z.int(),
  /** How many stored memories got `recordedAt` set to now, because the store already had newer memories. */
  redated: z.int(),
  /** Skipped, because they, their text or their evidence were erased here. */
  erased: z.int(),
  /** By their place among the records, from 0. */
  refused: z.array(z.object({ position: z.int(), message: z.string() })),
  redacted: z.array(z.string()),
})
export type ImportResult = z.output<typeof importResult>

export type Incoming = Checked<'key' | 'erased' | 'memory'>

/** What the store already has of everything that the records refer to. */
interface Present {
  keys: Set<string>
  memories: Map<string, Pick<Memory, 'id' | 'scope' | 'writtenFrom' | 'private' | 'text'>>
  erased: Set<string>
  blocked: ReadonlySet<string | undefined>
}

/** Decides each record in turn, with no I/O. */
export class Intake {
  readonly result: ImportResult = {
    stored: 0,
    duplicates: 0,
    redated: 0,
    erased: 0,
    refused: [],
    redacted: [],
  }
  readonly marked: Marked[] = []
  readonly #call: Call
  readonly #arrivals: Arrivals
  readonly #writes: ReadonlyMap<Incoming, Prepared>
  readonly #present: Present

  private constructor(
    call: Call,
    arrivals: Arrivals,
    writes: ReadonlyMap<Incoming, Prepared>,
    present: Present,
  ) {
    this.#call = call
    this.#arrivals = arrivals
    this.#writes = writes
    this.#present = present
  }

  static async of(
    call: Call,
    tables: Tables,
    incoming: readonly Incoming[],
    arrivals: Arrivals,
  ): Promise<Intake> {
    const memories = incoming.filter((one) => one.type === 'memory')
    const writes = new Map(memories.map((one) => [one, arrivals.prepare(one)]))
    const ids = idsOf(incoming)
    const blocks = await tables.tombstones.byDigests(
      [...writes.values()].flatMap(({ blockedBy }) => blockedBy),
    )
    const stored = (await tables.memories.byIds(ids)).map(({ memory }) => memory)
    return new Intake(call, arrivals, writes, {
      keys: idSetOf(await tables.definitions.byIds(ids)),
      memories: keyBy(stored, ({ id }) => id),
      erased: idSetOf(
        await tables.tombstones.byIds([
          ...ids,
          ...memories.flatMap(({ cites, repeats = [] }) => [...cites, ...repeats]),
        ]),
      ),
      blocked: new Set(blocks.map(({ digest }) => digest)),
    })
  }

  take(record: Incoming): void {
    const { keys, memories, erased } = this.#present
    const { id } = record
    if (!reaches(reachOf(this.#call.caller), { scope: record.scope, private: false })) {
      const remedy = 'Import it with no user or project, or with its own.'
      throw new AsknownError('FORBIDDEN', `scope: it lies outside the caller's scope. ${remedy}`)
    }
    if (record.type === 'memory') {
      this.#takeMemory(record)
    } else if (record.type === 'key') {
      if (!keys.has(id)) this.#arrivals.addKey(record)
      keys.add(id)
    } else if (!erased.has(id) && !memories.has(id)) {
      this.#arrivals.addErased(record)
      this.marked.push(record)
      erased.add(id)
    }
  }

  #takeMemory(record: Checked<'memory'>): void {
    const { memories, erased, blocked } = this.#present
    const { result } = this
    const { id, cites, repeats = [] } = record
    const write = this.#writes.get(record) as Prepared
    this.#call.access.expect('write', record)
    const twin = memories.get(id)
    if (twin) {
      if (
        ![record.text, write.draft.text].includes(twin.text) ||
        !reaches(reachOf(this.#call.caller), twin)
      )
        throw new AsknownError(
          'CONFLICT',
          'id: another memory has this id. Save this one with remember.',
        )
      if (record.marks.length > 0) expectOwnUser(this.#call.caller, twin)
      result.duplicates++
    } else if (
      [id, ...cites, ...repeats].some((one) => erased.has(one)) ||
      write.blockedBy.some((one) => blocked.has(one))
    ) {
      // Leave a tombstone, so that memories that cite this one are skipped too, even in a later call.
      if (!erased.has(id))
        this.#arrivals.addErased({ ...record, erasedAt: this.#call.present.clock, blanks: [] })
      erased.add(id)
      result.erased++
      return
    } else {
      const isRedated = this.#arrivals.knownAt(record.recordedAt) !== record.recordedAt
      this.#arrivals.addMemory(record, write)
      memories.set(id, record)
      result.stored++
      result.redated += Number(isRedated)
      result.redacted = [...new Set([...result.redacted, ...write.redacted])].sort()
    }
    this.marked.push(record)
  }
}
