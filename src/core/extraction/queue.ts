import type { Admit } from '../../model/extraction/admission.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import type { Runtime } from '../gate/runtime.ts'

/** The number is raised with any change to what it finds, so that `reprocess` reads turns again. */
export const BUILT_IN = 'built-in/1'

const AFRESH = { state: 'waiting', failures: 0, fault: null, dropped: 0, leasedUntil: 0 } as const

type Terms = Pick<Extraction, 'extractor'> & { admit: Admit | undefined }

export function termsOf({ models, admit }: Runtime): Terms {
  return { extractor: models.extractor?.name ?? BUILT_IN, admit }
}

/** Has these turns read, in this order. One that was queued before keeps its place in time. */
export async function enqueue(
  { extractions, state }: Tables,
  ids: readonly string[],
  { extractor, admit }: Terms,
): Promise<void> {
  if (ids.length === 0) return
  const earlier = new Map((await extractions.of(ids)).map((one) => [one.memory, one]))
  const nextCommit = (): number => {
    const commit = commitNumber(state)
    state.lastEvent++
    return commit
  }
  await extractions.save(
    ids.map((memory) => ({
      ...AFRESH,
      memory,
      extractor,
      commit: earlier.get(memory)?.commit ?? nextCommit(),
      admit: admit ?? earlier.get(memory)?.admit ?? 'own',
    })),
  )
  state.awaitsExtraction = true
}

/** A turn that was passed over, since it waited for review, gets another chance. */
export async function resume(tables: Tables, id: string): Promise<void> {
  const [extraction] = await tables.extractions.of([id])
  if (extraction?.state === 'skipped') await enqueue(tables, [id], extraction)
}

/** What corrects or moves a captured turn is read in its place. */
export async function readAgain(
  { extractions, state }: Tables,
  id: string,
  [successor]: readonly { memory: { id: string; kind: string } }[],
): Promise<void> {
  const [extraction] = await extractions.of([id])
  if (!extraction || successor?.memory.kind !== 'turn') return
  await extractions.save([{ ...extraction, ...AFRESH, memory: successor.memory.id }])
  state.awaitsExtraction = true
}
