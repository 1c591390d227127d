import * as z from 'zod'
import { commitmentTo } from '../../model/audit/commitment.ts'
import { keyBy } from '../../model/collections.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import { type Checked, exportRecord } from '../../model/export/record.ts'
import { indexerFor } from '../../model/index/entry.ts'
import { LIMITS } from '../../model/limits.ts'
import { EARLIEST } from '../../model/time.ts'
import { listOf, validate } from '../../model/validation.ts'
import { Changes } from '../../storage/memory/changes.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { shelve, shelvesFor } from '../write/shelve.ts'
import { Arrivals } from './arrivals.ts'
import { type ImportResult, Intake, importResult } from './intake.ts'
import { type Marked, mergeMarks } from './marks.ts'

const input = z.strictObject({
  records: listOf(z.unknown(), LIMITS.batch),
  /** Only report what would happen to the records. */
  dryRun: z.boolean().default(false),
})
export type ImportOptions = Omit<z.input<typeof input>, 'records'>

export const importExport = operation({
  name: 'import',
  summary: 'Import the records of an export',
  args: ['records', '...'],
  permission: 'govern',
  input,
  output: importResult,
  async run({ records, dryRun }, call) {
    const checked = records.map((record) => orRefusal(() => contentOf(record)))
    const incoming = checked.flatMap((one) => (one instanceof AsknownError ? [] : (one ?? [])))
    const texts = incoming.flatMap((one) => (one.type === 'memory' ? one.text : []))
    const index = await indexerFor(texts, { zone: call.caller.zone })
    const work = async (tables: Tables): Promise<ImportResult> => {
      const [last] = await tables.memories.page({
        shelves: undefined,
        filter: {},
        knownAt: call.now,
        before: undefined,
        limit: 1,
      })
      const [newest] = await tables.memories.outlines('seq', last ? [last.seq] : [])
      const arrivals = new Arrivals(call, tables.state, index, newest?.recordedAt ?? EARLIEST)
      const intake = await Intake.of(call, tables, incoming, arrivals)
      for (const [position, one] of checked.entries()) {
        const refusal = one instanceof AsknownError ? one : one && orRefusal(() => intake.take(one))
        if (refusal) intake.result.refused.push({ position, message: refusal.message })
      }
      if (dryRun) call.record({ dryRun })
      else await store(call, tables, arrivals, intake.marked)
      return intake.result
    }
    return dryRun ? call.read(work) : call.commit(work)
  },
})

/** Undefined for an export's header and end records. */
function contentOf(record: unknown): Checked<'key' | 'erased' | 'memory'> | undefined {
  const checked = validate(exportRecord, record)
  return checked.type === 'export' || checked.type === 'end' ? undefined : checked
}

async function store(
  call: Call,
  tables: Tables,
  arrivals: Arrivals,
  marked: readonly Marked[],
): Promise<void> {
  const { definitions, tombstones, blanks, additions } = arrivals
  for (const definition of definitions) await tables.definitions.insert(definition)
  tables.tombstones.insert(tombstones)
  tables.claims.insert(blanks)
  tables.state.lastClaim += blanks.length
  const shelves = await shelvesFor(
    tables,
    additions.map(({ memory }) => memory),
  )
  const changes = await shelve(
    additions,
    { shelves },
    { state: tables.state, earlier: new Changes() },
  )
  await changes.applyTo(tables)
  const stored = changes.memories
  const claims = new Map(additions.map(({ memory, claims }) => [memory, claims]))
  call.record({
    memories: stored.map(({ memory }) => memory.id),
    commitments: stored.map(({ salt, memory }) =>
      commitmentTo(salt, memory, claims.get(memory) ?? []),
    ),
  })
  const revised = await mergeMarks(tables, [...keyBy(marked, ({ id }) => id).values()], call.now)
  const added = new Set(stored.map(({ memory }) => memory.id))
  const earlier = revised.filter((id) => !added.has(id))
  if (earlier.length > 0) call.recordApart({ how: 'marked', memories: earlier })
}
