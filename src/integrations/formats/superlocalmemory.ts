import { keyBy } from '../../model/collections.ts'
import type { Kind } from '../../model/memory/memory.ts'
import type { ForeignDatabase } from '../../storage/sqlite/foreign-database.ts'
import { Fields } from './fields.ts'
import { datesOf, importanceOf, metadataOf } from './foreign-fields.ts'
import { Graph } from './graph.ts'
import { type Position, type Reader, recordsOf, type SourceRecord } from './source.ts'
import { allRows, databaseWith, eachRow } from './tables.ts'

const FACT = `fact_id profile_id content fact_type confidence importance observation_date lifecycle
  archive_status quarantined created_at`
const VALIDITY = 'fact_id valid_from valid_until system_expired_at invalidated_by'

const KINDS = new Map<string | undefined, Kind>([
  ['episodic', 'event'],
  ['temporal', 'event'],
  ['opinion', 'opinion'],
])

/** A row in any other stage is left out. */
const CURRENT = ['active', 'warm', 'cold']
const OVER = ['archived', 'superseded']

const UNAPPLIED = /^(?:proposed|rejected|rolled[-_ ]?back)$/

/** What the other tables say about each fact, by its id. */
interface Surroundings {
  graph: Graph
  validities: ReadonlyMap<string | undefined, Fields>
  dates: ReadonlyMap<string | undefined, Fields>
  /** The ids of tombstoned facts, and of the successors in corrections that were not applied. */
  withheld: ReadonlySet<string | undefined>
}

export const readSuperLocalMemory: Reader = async function* (file) {
  const database = databaseWith('atomic_facts', file)
  const around = surroundingsIn(database)
  yield* recordsOf(eachRow(database, 'atomic_facts', FACT), (row, at) => factOf(row, at, around))
  for (const relationship of around.graph.relationships) yield { relationship }
}

function surroundingsIn(database: ForeignDatabase): Surroundings {
  const idOf = (row: Fields) => row.text('fact_id')
  const validities = allRows(database, 'fact_temporal_validity', VALIDITY)
  const tombstones = database.tables
    .filter((table) => table.includes('tombstone'))
    .flatMap((table) => allRows(database, table, 'fact_id'))
  return {
    graph: new Graph([
      ...allRows(database, 'graph_edges', 'source_id target_id edge_type').map((row) => ({
        from: row.text('source_id'),
        // SuperLocalMemory writes `supersedes` between any facts far apart in time. Only the validity table ends a fact.
        type: row.word('edge_type')?.replace(/^supersedes$/, 'later_than'),
        to: row.text('target_id'),
      })),
      ...validities.map((row) => ({
        from: row.text('invalidated_by'),
        type: 'supersedes',
        to: idOf(row),
      })),
    ]),
    validities: keyBy(validities, idOf),
    dates: keyBy(allRows(database, 'atomic_facts', 'fact_id observation_date created_at'), idOf),
    withheld: new Set([...tombstones.map(idOf), ...unappliedIn(database)]),
  }
}

function unappliedIn(database: ForeignDatabase): (string | undefined)[] {
  return allRows(database, 'correction_cases', 'successor_fact_id successor_id status state')
    .filter((row) => UNAPPLIED.test(row.word('status') ?? row.word('state') ?? ''))
    .map((row) => row.text('successor_fact_id') ?? row.text('successor_id'))
}

async function* factOf(
  row: Fields,
  at: Position,
  { graph, validities, dates, withheld }: Surroundings,
): AsyncGenerator<SourceRecord> {
  const id = row.required('fact_id')
  // `default` is the profile of anyone who never created one, so it does not become a user.
  const user = row.text('profile_id') ?? 'default'
  const scope = user === 'default' ? {} : { user }
  const stage = row.word('lifecycle') ?? 'active'
  const isKept =
    [...CURRENT, ...OVER].includes(stage) &&
    ['live', 'active'].includes(row.word('archive_status') ?? 'live')
  if (!isKept || row.is('quarantined') || withheld.has(id))
    return yield { at, scope, leftOut: true }

  const validity = validities.get(id) ?? new Fields({})
  const successor = graph.successorOf(id)
  const expired = await validity.time('system_expired_at')
  const type = row.word('fact_type')
  const input = {
    text: row.required('content'),
    kind: KINDS.get(type),
    importance: importanceOf(row.number('importance'), { least: 0, most: 1 }),
    confidence: row.number('confidence'),
    ...datesOf({
      observed: await observationOf(row),
      from: await validity.time('valid_from'),
      until:
        (await validity.time('valid_until')) ??
        expired ??
        (await observationOf(dates.get(successor ?? ''))),
      isOver: OVER.includes(stage) || (successor ?? expired) !== undefined,
    }),
    metadata: metadataOf({ ...graph.fieldsOf(id), fact_type: type }),
  }
  yield { at, id, scope, input }
}

async function observationOf(row: Fields | undefined): Promise<number | undefined> {
  return (await row?.time('observation_date')) ?? row?.time('created_at')
}
