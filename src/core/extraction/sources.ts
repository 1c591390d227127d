import { keyBy, unique } from '../../model/collections.ts'
import type { KnownKey } from '../../model/extraction/extractor.ts'
import { withUsualKeys } from '../../model/extraction/vocabulary.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { definitionAt } from '../../model/facts/definition.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { type LocalScope, scopeKey } from '../../model/scope.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Instant } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { lookUp, shelvesOf } from '../lookup/lookup.ts'
import { readableRecords } from '../lookup/records.ts'
import { assess } from '../lookup/standing-inputs.ts'

/** The most keys in use that are shown to an extractor. */
const MOST_KEYS = 60

/** A turn that an extractor may read. */
export interface Source {
  memory: Memory
  shelf: number
  /** The scope of its writer. */
  writtenFrom: LocalScope
  /** The user, as the subject of claims. */
  subject: string
}

/** By id, the turns that the rules let an extractor read, and that are in use or superseded. */
export async function loadSources(
  call: Call,
  tables: Tables,
  ids: readonly string[],
): Promise<Map<string, Source>> {
  const stored = [...(await lookUp(call, tables, ids)).live.values()]
  const memories = stored.map(({ memory }) => memory)
  const assessment = await assess(call, tables, memories, call.present)
  const sources = stored.flatMap(({ memory, filing: { shelf } }) => {
    const { standing } = assessment.statusOf(memory)
    const { writtenFrom = memory.scope } = memory
    const source = { memory, shelf, writtenFrom, subject: defaultSubject(writtenFrom) }
    return stands(standing) || standing === 'superseded' ? source : []
  })
  return keyBy(sources, ({ memory }) => memory.id)
}

/** Whether the source is the user's own words, or a note of what the user said. */
export function isOwn({ memory: { kind, speaker, origin } }: Source): boolean {
  if (origin === 'external') return false
  return speaker ? speaker === 'user' || kind !== 'turn' : origin === 'user' || kind !== 'turn'
}

/** By source id, the readable turns right before that source, oldest first. */
export async function earlierTurns(
  call: Call,
  tables: Tables,
  sources: readonly Source[],
  count: number,
): Promise<Map<string, Source[]>> {
  const ids = await together(
    sources.map(async ({ shelf, memory }) =>
      memory.kind === 'turn' ? tables.selections.turnsBefore(shelf, memory, count) : [],
    ),
  )
  const found = await loadSources(call, tables, unique(ids.flat()))
  return new Map(
    sources.map(({ memory }, at) => [
      memory.id,
      (ids[at] ?? []).flatMap((id) => found.get(id) ?? []),
    ]),
  )
}

/** The last of the turns, if it is the assistant's and its origin is not `external`. */
export function replyAmong(earlier: readonly Source[] = []): Memory | undefined {
  const last = earlier.at(-1)?.memory
  return last?.speaker === 'assistant' && last.origin !== 'external' ? last : undefined
}

/** A cache key, equal for turns that see the same fact keys. */
export function outlookOf({ memory, subject }: Source): string {
  return JSON.stringify([scopeKey(memory.scope), memory.private, subject])
}

/** The keys to show an extractor: only those that the turn's readers may see, since a key can leak as much as a value. */
export async function keysFor(
  call: Call,
  tables: Tables,
  { memory: { scope, private: isPrivate }, subject }: Source,
  now: Instant,
): Promise<KnownKey[]> {
  const reach = { scope, within: false, private: isPrivate }
  const clearance = call.access.clearance({ reach, shared: false })
  const shelves = (await shelvesOf(tables, clearance)).map(({ id }) => id)
  let claimed = await tables.selections.keysOf(shelves, subject, { knownAt: now, limit: MOST_KEYS })
  if (!clearance.isPlain) {
    const viewpoints = claimed.map((key) => ({ subject, key, scope }))
    const records = await readableRecords(call, tables, viewpoints, clearance)
    claimed = records.flatMap(({ key, claims }) =>
      claims.every(({ erased }) => erased) ? [] : key,
    )
  }
  const definitions = await tables.definitions.seenFrom(
    call.keys.hashScope(call.caller.tenant, scope),
  )
  const keys = unique([...claimed, ...definitions.map(({ key }) => key)]).slice(0, MOST_KEYS)
  return withUsualKeys(
    keys.map((key) => {
      const own = definitions.filter((definition) => definition.key === key)
      return { key, many: definitionAt(own, now)?.many ?? false }
    }),
  )
}
