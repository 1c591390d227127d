import { isErasure } from '../../model/audit/event.ts'
import type { Rule } from '../../model/rules/rule.ts'
import type { Seal } from '../../model/sealed-scope.ts'
import type { Mark } from '../../model/standing/marks.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { catchUpTime } from '../gate/tenant-clock.ts'
import { dropBlanksOfUser } from '../govern/erasure/blank.ts'
import { type Erasure, erase } from '../govern/erasure/erase.ts'
import { oweScrub } from '../govern/erasure/scrub.ts'
import { type SpreadOptions, spreadOf } from '../govern/erasure/spread.ts'
import { addMarks } from '../revise/marking.ts'
import type { Entry } from './entries.ts'
import { hasMissedScope, type Lineage, withUnlisted } from './unlisted.ts'

export interface Replayed {
  erased: number
  /** How many rules were made or ended again. */
  amended: number
  /** How many rules the log names and has no text of, so that they must be made again. */
  rulesLost: number
}

interface Amendments {
  made: Rule[]
  ended: string[]
  lost: number
}

/** Whether the store fails to show one of the entries. */
export async function lacksAny(tables: Tables, entries: readonly Entry[]): Promise<boolean> {
  for (const entry of entries) if (await survives(tables, entry)) return true
  const { made, ended } = await amendmentsDue(tables, entries)
  return made.length + ended.length > 0
}

/** Repeats entries. They were lawful in their time, so no hold of the older store stops them. */
export async function replay(
  tables: Tables,
  entries: readonly Entry[],
  { keys, tenant, hasDiverged }: Pick<Erasure, 'keys' | 'tenant'> & Lineage,
): Promise<Replayed> {
  const seal: Seal = (scope) => keys.seal(tenant, scope)
  let erased = 0
  for (const entry of await withUnlisted(tables, entries, { seal, hasDiverged })) {
    await tables.tokens.revoke(entry.revoked ?? [], isErasure(entry) ? 'erased' : 'revoked')
    if (entry.whole) await tables.erasedScopes.insert(entry.whole, entry.at)
    catchUpTime(tables.state, entry.at)
    if (!isErasure(entry)) continue
    const { at, block, memories: ids = [], voided = [], definitions = [], writers = [] } = entry
    // Once they are erased, nothing could give back what they had replaced.
    await addMarks(
      tables,
      voided.map((memory) => ({ type: 'void', memory, origin: 'user', at })),
    )
    const hasLapsed = entry.how === 'erase'
    const isOfScope = entry.whole !== undefined
    // This store may have copies and duplicates that the one which made the erasure had lost.
    const options: SpreadOptions = {
      hasLapsed,
      isOfScope,
      named: isOfScope || hasLapsed ? [] : ids,
      takesCopy: () => !isOfScope,
      takesDuplicate: () => true,
    }
    const { memories } = await spreadOf(tables, await tables.memories.filings('id', ids), options)
    await erase(tables, memories, { at, block, hasLapsed, keys, tenant })
    if (entry.whole && entry.names) await dropBlanksOfUser(tables, entry.whole.scope, at)
    await tables.definitions.remove(definitions)
    await tables.writers.remove(writers)
    await tables.marks.dropNames(await stillSigned(tables, entry))
    erased += memories.length
  }
  const { made, ended, lost } = await amendmentsDue(tables, entries)
  await tables.rules.remove(ended)
  tables.state.lastRule++
  for (const rule of made) await tables.rules.insert(++tables.state.lastRule, rule)
  oweScrub(tables.state)
  return { erased, amended: made.length + ended.length, rulesLost: lost }
}

/** Whether the store still has something that the entry erased or revoked. */
async function survives(tables: Tables, entry: Entry): Promise<boolean> {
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

/** The outbox counts too: it may hold the end of a rule that the log has not heard of yet. */
async function amendmentsDue(
  { rules, outbox }: Tables,
  entries: readonly Entry[],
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

async function stillSigned({ marks }: Tables, { unsigned = [] }: Entry): Promise<Mark[]> {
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
