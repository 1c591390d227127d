import { isObject } from '../../model/json.ts'
import { buildScope, type LocalScope, scopeKey } from '../../model/scope.ts'
import { DAY, type Instant, toIso } from '../../model/time.ts'
import { Fields, invalid } from './fields.ts'
import { datesOf, metadataOf } from './foreign-fields.ts'
import { valuesIn } from './json-values.ts'
import {
  type Position,
  type Reader,
  recordsOf,
  type SourceEntry,
  type UncheckedInput,
} from './source.ts'

const OVER = ['superseded', 'merged', 'archived', 'expired']
const GONE = ['deleted']

const stateOf = (record: Fields): string => record.word('lifecycle_state') ?? 'active'

export const readMem0: Reader = (file) => {
  // Graph relations come last and have no scope. Seeing two different scopes is enough to know that theirs is ambiguous.
  const owners = new Map<string, LocalScope>()
  return recordsOf(valuesIn(file, 'record', 'relations'), async function* (value, at) {
    const record = new Fields(value)
    if (record.get('relationship') !== undefined) return yield relationOf(record, at, owners)
    const scope = scopeOf(record)
    if (owners.size < 2) owners.set(scopeKey(scope), scope)
    if (GONE.includes(stateOf(record))) return yield { at, scope, leftOut: true }
    yield { at, id: record.text('id'), scope, input: await inputOf(record) }
  })
}

function scopeOf(record: Fields): LocalScope {
  const named: LocalScope = {
    user: record.text('user_id'),
    agent: record.text('agent_id'),
    session: record.text('run_id') ?? record.text('session_id'),
  }
  return buildScope((field) => named[field])
}

async function inputOf(record: Fields): Promise<UncheckedInput> {
  const observed = await record.time('created_at')
  const updated = await record.time('updated_at')
  const tags = record.list('categories')
  const own = record.get('metadata')
  const isOver = record.get('replaced_by') !== undefined || OVER.includes(stateOf(record))
  return {
    text: record.required('memory'),
    origin: (record.word('attributed_to') ?? record.word('role')) === 'user' ? 'user' : undefined,
    speaker: record.text('actor_id'),
    tags: tags.length > 0 ? tags : undefined,
    private: new Fields(own).is('private') || undefined,
    ...datesOf({
      observed: observed ?? updated,
      until: isOver ? updated : await expiryOf(record),
      isOver,
    }),
    metadata: metadataOf({
      app_id: record.text('app_id'),
      replaced_by: record.get('replaced_by'),
      updated_at: updated && observed && updated !== observed ? toIso(updated) : undefined,
      ...(isObject(own) ? own : { metadata: own }),
    }),
  }
}

/** An expiry date without a time includes that whole day. */
async function expiryOf(record: Fields): Promise<Instant | undefined> {
  const time = await record.time('expiration_date')
  const isDay = !/:|^\d{9}/.test(record.text('expiration_date') ?? '')
  return time !== undefined && isDay ? time + DAY : time
}

function relationOf(
  record: Fields,
  at: Position,
  owners: ReadonlyMap<string, LocalScope>,
): SourceEntry {
  if (owners.size > 1)
    throw invalid('relationship', 'it does not say whose it is; export one scope at a time')
  const from = record.required('source')
  const relationType = record.required('relationship')
  const to = record.text('destination') ?? record.required('target')
  const input = { text: `${from} ${relationType} ${to}`, metadata: { from, relationType, to } }
  return { at, scope: [...owners.values()][0] ?? {}, input }
}
