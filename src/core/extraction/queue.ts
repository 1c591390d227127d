import { keyBy } from '../../model/collections.ts'
import type { Admit } from '../../model/extraction/admission.ts'
import type { Kind } from '../../model/memory/memory.ts'
import { type Memory, sourceOf } from '../../model/memory/memory.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { TenantState } from '../../storage/memory/tenants.ts'
import { takeCommitNumber } from '../../storage/memory/tenants.ts'
import type { Runtime } from '../runtime/runtime.ts'

/** Raise the number whenever the built-in extractor's output changes, so that `reprocess` reads turns again. */
export const BUILT_IN = 'built-in/2'

/** Turns, and the kinds that imported memories about a user have. */
export const READ_KINDS: readonly Kind[] = ['turn', 'note', 'preference']

const AFRESH = {
  state: 'waiting',
  failures: 0,
  fault: null,
  dropped: 0,
  leasedUntil: 0,
  looseOn: null,
} as const

type Terms = Pick<Extraction, 'extractor'> & { admit: Admit | undefined }

export function termsOf({ models, admit }: Runtime): Terms {
  return { extractor: models.extractor?.name ?? BUILT_IN, admit }
}

/** Queues turns for extraction, in this order. A turn that was queued before keeps its commit number. */
export async function enqueue(
  tables: Tables,
  ids: readonly string[],
  { extractor, admit }: Terms,
): Promise<void> {
  const earlier = keyBy(await tables.extractions.of(ids), ({ memory }) => memory)
  await queue(
    tables,
    ids.map((memory) => ({
      memory,
      extractor,
      commit: earlier.get(memory)?.commit ?? takeCommitNumber(tables.state),
      admit: admit ?? earlier.get(memory)?.admit ?? 'own',
    })),
  )
}

/**
 * The queue rows for new turns, in this order. The queue is a table of ids and not a cursor, since only captured turns
 * are read, and a turn that fails must not block the rest.
 */
export function queueNew(
  ids: readonly string[],
  { extractor, admit = 'own' }: Terms,
  state: TenantState,
): Extraction[] {
  state.awaitsExtraction ||= ids.length > 0
  return ids.map((memory) => ({
    ...AFRESH,
    memory,
    extractor,
    admit,
    commit: takeCommitNumber(state),
  }))
}

/** After a review verdict: requeues a skipped turn or, for a quote, the later turns that may end its claims. */
export async function resume(tables: Tables, { memory, filing }: StoredMemory): Promise<void> {
  if (sourceOf(memory)) return revisitEndings(tables, filing.shelf, memory)
  const extractions = await tables.extractions.of(
    READ_KINDS.includes(memory.kind) ? [memory.id] : [],
  )
  await queue(
    tables,
    extractions.filter(({ state }) => state === 'skipped'),
  )
}

/**
 * "I left Acme" has no effect if it is read before "I work at Acme" counts, as after a failure or a review. So when a
 * turn's claims begin to count, the later turns with such a loose ending are queued again.
 */
export async function revisitEndings(tables: Tables, shelf: number, said: Memory): Promise<void> {
  const loose = await tables.extractions.looseOn(shelf, said.observedAt)
  if (loose.length === 0) return
  const [own] = await tables.extractions.of([sourceOf(said)?.id ?? said.id])
  await queue(
    tables,
    loose.filter(({ saidAt, commit }) => saidAt > said.observedAt || commit > (own?.commit ?? 0)),
  )
}

/** Queues the correction or the moved copy of a captured turn, in that turn's place. */
export async function readAgain(
  tables: Tables,
  id: string,
  successor: Pick<Memory, 'id' | 'kind'>,
): Promise<void> {
  const [extraction] = await tables.extractions.of([id])
  if (extraction && READ_KINDS.includes(successor.kind))
    await queue(tables, [{ ...extraction, memory: successor.id }])
}

async function queue(
  { extractions, state }: Tables,
  turns: readonly Pick<Extraction, 'memory' | 'commit' | 'extractor' | 'admit'>[],
): Promise<void> {
  await extractions.save(
    turns.map(({ memory, commit, extractor, admit }) => ({
      ...AFRESH,
      memory,
      commit,
      extractor,
      admit,
    })),
  )
  state.awaitsExtraction ||= turns.length > 0
}
