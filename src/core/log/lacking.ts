import type { Mark } from '../../model/marks/marks.ts'
import type { Rule } from '../../model/rules/rule.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { LedgerEntry } from './entries.ts'

/** Whether the entry erased a scope, and the store has no record of that erasure. */
export async function hasMissedScope(
  { erasedScopes }: Tables,
  { whole }: LedgerEntry,
): Promise<boolean> {
  return whole !== undefined && !(await erasedScopes.has(whole))
}

interface Amendments {
  made: Rule[]
  ended: string[]
  lost: number
}

/** Whether any of the entries has not been applied to the store. */
export async function lacksAny(tables: Tables, entries: readonly LedgerEntry[]): Promise<boolean> {
  for (const entry of entries) if (await survives(tables, entry)) return true
  const { made, ended } = await amendmentsDue(tables, entries)
  return made.length + ended.length > 0
}

/** Whether the store still has something that the entry erased or revoked. */
async function survives(tables: Tables, entry: LedgerEntry): Promise<boolean> {
  const { memories = [], definitions = [], writers = [], revoked = [] } = entry
  const left = [
    ...(await tables.memories.filings('id', memories)),
    ...(await tables.definitions.byIds(definitions)),
    ...(await tables.writers.byIds(writers)),
    ...(await stillSigned(tables, entry)),
    ...(await tables.tokens.byIds(revoked)).filter(({ sealed }) => sealed),
  ]
  return left.length > 0 || hasMissedScope(tables, entry)
}

/** The rule changes that the store lacks. The outbox counts too: it may end a rule before the log has that event. */
export async function amendmentsDue(
  { rules, outbox }: Tables,
  entries: readonly LedgerEntry[],
): Promise<Amendments> {
  const queued = (await outbox.all()).map(({ event }) => event.detail)
  const ended = new Set([...entries, ...queued].flatMap((detail) => detail.ended ?? []))
  const present = new Set((await rules.all()).map(({ id }) => id))
  const absent = entries.filter(({ id, rule }) => rule && !ended.has(id) && !present.has(id))
  const made = absent.flatMap((entry) => entry.made ?? [])
  return {
    made,
    ended: [...ended].filter((id) => present.has(id)),
    lost: absent.length - made.length,
  }
}

export async function stillSigned(
  { marks }: Tables,
  { unsigned = [] }: LedgerEntry,
): Promise<Mark[]> {
  const named = new Set(unsigned.map(String))
  const found = await marks.find(
    'memory',
    unsigned.map(([memory]) => memory),
  )
  return found.filter(
    ({ memory, seq, actor, lifted }) =>
      named.has(String([memory, seq])) && (actor ?? lifted?.actor),
  )
}
