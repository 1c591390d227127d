import { groupBy, keyBy } from '../../model/collections.ts'
import { KINDS } from '../../model/memory/memory.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { ForeignDatabase } from '../../storage/sqlite/foreign-database.ts'
import type { Fields } from './fields.ts'
import { datesOf, importanceOf, metadataOf } from './foreign-fields.ts'
import { Graph } from './graph.ts'
import {
  type Position,
  type Reader,
  recordsOf,
  type SourceRecord,
  type UncheckedInput,
} from './source.ts'
import { allRows, databaseWith, eachRow } from './tables.ts'

const MEMORY = `id content category importance confidence project_scope status created_at
  superseded_by superseded_at origin source title`
const CONTEXT_ITEM = 'id project_name type content status created_at'

/** Any other status, such as `pending` or `forgotten`, leaves a row out. */
const CURRENT = ['active', 'stale', 'pending_promotion', 'promoted']
const OVER = ['superseded', 'deprecated', 'archived']

/** What the other tables say about each memory, by its id. */
interface Surroundings {
  graph: Graph
  dates: ReadonlyMap<string | undefined, Fields>
  tagsOf(id: string): string[]
  filesOf(id: string): string[]
}

/** It never reads `memory_audit`, which keeps the text of what was forgotten. */
export const readOpenLtm: Reader = async function* (file) {
  const database = databaseWith('memories', file)
  const around = surroundingsIn(database)
  yield* recordsOf(eachRow(database, 'memories', MEMORY), (row, at) => memoryOf(row, at, around))
  yield* recordsOf(eachRow(database, 'context_items', CONTEXT_ITEM), contextItemOf)
  for (const relationship of around.graph.relationships) yield { relationship }
}

function surroundingsIn(database: ForeignDatabase): Surroundings {
  const byMemory = (table: string, columns: string) =>
    groupBy(allRows(database, table, `memory_id ${columns}`), (row) => row.text('memory_id'))
  const memories = allRows(database, 'memories', 'id created_at superseded_by')
  const names = keyBy(allRows(database, 'tags', 'id name'), (tag) => tag.text('id'))
  const tags = byMemory('memory_tags', 'tag_id')
  const files = byMemory('memory_files', 'path file_path')
  const relations = 'source_memory_id target_memory_id relationship_type'
  return {
    graph: new Graph([
      ...allRows(database, 'memory_relations', relations).map((row) => ({
        from: row.text('source_memory_id'),
        type: row.word('relationship_type'),
        to: row.text('target_memory_id'),
      })),
      ...memories.map((row) => ({
        from: row.text('superseded_by'),
        type: 'supersedes',
        to: row.text('id'),
      })),
    ]),
    dates: keyBy(memories, (row) => row.text('id')),
    tagsOf: (id) =>
      tags.get(id)?.flatMap((row) => names.get(row.text('tag_id'))?.text('name') ?? []) ?? [],
    filesOf: (id) =>
      files.get(id)?.flatMap((row) => row.text('path') ?? row.text('file_path') ?? []) ?? [],
  }
}

async function* memoryOf(
  row: Fields,
  at: Position,
  { graph, dates, tagsOf, filesOf }: Surroundings,
): AsyncGenerator<SourceRecord> {
  const id = row.required('id')
  const scope = scopeOf(row.text('project_scope'))
  if (isLeftOut(row)) return yield { at, scope, leftOut: true }
  const successor = graph.successorOf(id)
  const isOver = successor !== undefined || OVER.includes(statusOf(row))
  const ended = async () =>
    (await row.time('superseded_at')) ?? (await dates.get(successor ?? '')?.time('created_at'))
  const tags = tagsOf(id)
  const { kind, category } = kindOf(row.word('category'))
  const input: UncheckedInput = {
    text: row.required('content'),
    kind,
    importance: importanceOf(row.number('importance'), { least: 1, most: 5 }),
    confidence: row.number('confidence'),
    origin: row.word('origin') === 'user' ? 'user' : undefined,
    tags: tags.length > 0 ? tags : undefined,
    private: tags.some((tag) => tag.toLowerCase() === 'private') || undefined,
    ...datesOf({
      observed: await row.time('created_at'),
      until: isOver ? await ended() : undefined,
      isOver,
    }),
    metadata: metadataOf({
      ...graph.fieldsOf(id),
      category,
      title: row.text('title'),
      source: row.text('source'),
      files: filesOf(id).join('\n') || undefined,
    }),
  }
  yield { at, id, scope, input }
}

async function* contextItemOf(row: Fields, at: Position): AsyncGenerator<SourceRecord> {
  const scope = scopeOf(row.text('project_name'))
  if (isLeftOut(row)) return yield { at, scope, leftOut: true }
  const { kind, category } = kindOf(row.word('type'))
  const id = row.text('id')
  const input = {
    text: row.required('content'),
    kind,
    ...datesOf({ observed: await row.time('created_at'), isOver: OVER.includes(statusOf(row)) }),
    metadata: metadataOf({ category }),
  }
  yield { at, id: id && `context-${id}`, scope, input }
}

const statusOf = (row: Fields): string => row.word('status') ?? 'active'

const isLeftOut = (row: Fields): boolean => ![...CURRENT, ...OVER].includes(statusOf(row))

const scopeOf = (project: string | undefined): LocalScope => (project ? { project } : {})

/** A category that is not one of our kinds is kept as metadata. */
function kindOf(category: string | undefined): { kind?: string; category?: string } {
  return KINDS.some((kind) => kind === category) ? { kind: category } : { category }
}
