import { isErasure } from '../../model/audit/event.ts'
import type { ScopeMapping } from '../../model/keys/hashed-scope.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { dropBlanksOfUser } from '../govern/erasure/blank.ts'
import { type Erasure, erase } from '../govern/erasure/erase.ts'
import { type SpreadOptions, spreadOf } from '../govern/erasure/spread.ts'
import type { LedgerEntry } from '../log/entries.ts'
import { amendmentsDue, stillSigned } from '../log/lacking.ts'
import { addMarks } from '../marks/marking.ts'
import { catchUpTime } from '../runtime/tenant-clock.ts'
import { oweScrub } from '../scrub/scrub.ts'
import { type Divergence, withUnlisted } from './unlisted.ts'

export interface Replayed {
  erased: number
  /** How many rules were made or ended again. */
  amended: number
  /** How many logged rules have no text left, and must be recreated by an owner. */
  rulesLost: number
}

/** Replays ledger entries. They were allowed when they were made, so legal holds in the older store do not stop them. */
export async function replay(
  tables: Tables,
  entries: readonly LedgerEntry[],
  { keys, tenant, hasDiverged }: Pick<Erasure, 'keys' | 'tenant'> & Divergence,
): Promise<Replayed> {
  const hashScope: ScopeMapping = (scope) => keys.hashScope(tenant, scope)
  let erased = 0
  for (const entry of await withUnlisted(tables, entries, { hashScope, hasDiverged })) {
    await tables.tokens.revoke(entry.revoked ?? [], isErasure(entry) ? 'erased' : 'revoked')
    if (entry.whole) await tables.erasedScopes.insert(entry.whole, entry.at)
    catchUpTime(tables.state, entry.at)
    if (!isErasure(entry)) continue
    const { at, block, memories: ids = [], voided = [], definitions = [], writers = [] } = entry
    // Void these memories first: once they are erased, nothing could reinstate what they had replaced.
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
      spared: entry.spared,
      leavesQuotes: () => entry.keptFacts === true,
      named: isOfScope || hasLapsed ? [] : ids,
      takesCopy: () => !isOfScope,
      takesDuplicate: () => true,
    }
    const { memories } = await spreadOf(tables, await tables.memories.filings('id', ids), options)
    await erase(tables, memories, {
      at,
      block,
      hasLapsed,
      spared: entry.spared,
      keys,
      tenant,
    })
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
