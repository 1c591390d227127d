import { idsOf } from '../../model/collections.ts'
import type { KnownFact } from '../../model/extraction/extractor.ts'
import { definitionAt } from '../../model/facts/definition.ts'
import { resolve } from '../../model/facts/resolve.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { shelvesOf } from '../lookup/lookup.ts'
import { readableRecords } from '../lookup/records.ts'
import type { Source } from './sources.ts'

/** The most facts, newest first, and the most values that are shown to an extractor. */
const MOST = { facts: 60, values: 100 }

/** The facts that were true when a turn was said, as far as its readers may see them, and their evidence. */
export async function factsFor(
  call: Call,
  tables: Tables,
  { memory: { scope, observedAt, private: isPrivate }, subject: user }: Source,
  now: Instant,
): Promise<{ facts: KnownFact[]; evidence: string[] }> {
  const clearance = call.access.clearance({
    reach: { scope, within: false, private: isPrivate },
    shared: false,
  })
  const shelves = (await shelvesOf(tables, clearance)).filter(
    (shelf) => shelf.scope.user === scope.user,
  )
  const topics = await tables.selections.factsOn(idsOf(shelves), MOST.facts)
  const records = await readableRecords(
    call,
    tables,
    topics.map((topic) => ({ ...topic, scope })),
    clearance,
  )
  const question = { validAt: observedAt, knownAt: now, context: {}, includePrivate: isPrivate }
  const known = records.map((record) => ({
    ...resolve(record, question),
    many: definitionAt(record.definitions, now)?.many ?? false,
  }))
  const facts = known.flatMap(({ subject, key, value, many }) =>
    (many && Array.isArray(value) ? value : [value]).flatMap((one) =>
      one === undefined ? [] : { ...(subject !== user && { subject }), key, value: one, many },
    ),
  )
  return { facts: facts.slice(0, MOST.values), evidence: known.flatMap(({ evidence }) => evidence) }
}
