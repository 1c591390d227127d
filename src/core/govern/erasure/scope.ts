import { idsOf, keyBy, unlessEmpty } from '../../../model/collections.ts'
import type { Mark } from '../../../model/marks/marks.ts'
import type { Filter } from '../../../model/memory/filter.ts'
import type { Rule } from '../../../model/rules/rule.ts'
import { isWholeTenant, isWithin, type LocalScope, userOf } from '../../../model/scope.ts'
import { EARLIEST } from '../../../model/time.ts'
import type { Writer } from '../../../model/trust/writer.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { oweScrub } from '../../scrub/scrub.ts'
import { amend, isKeptBy } from '../rules/book.ts'
import { dropBlanksOfUser } from './blank.ts'

/** The memories within the scope, and those written from it into a wider scope. */
export async function withinScope(
  { shelves, memories }: Tables,
  scope: LocalScope,
  filter?: Filter,
): Promise<FiledId[]> {
  const ids = await shelves.idsWithin(scope)
  const found = [
    ...(await memories.filings('shelf', ids, filter)),
    ...(await memories.filings('written_from', ids, filter)),
  ]
  return [...keyBy(found, ({ id }) => id).values()]
}

/** After a scope's memories are erased, removes everything else that contains the scope's names. */
export async function eraseTraces(call: Call, tables: Tables, scope: LocalScope): Promise<void> {
  const hashed = call.keys.hashScope(call.caller.tenant, scope)
  await dropBlanksOfUser(tables, hashed, call.present.clock)
  const definitions = await tables.definitions.within(hashed)
  await tables.definitions.remove(idsOf(definitions))
  const writers = await writersOf(tables, scope)
  await tables.writers.remove(idsOf(writers))
  const marks = await signedBy(tables, scope)
  await tables.marks.dropNames(marks)
  const ended: Rule[] = []
  for (const rule of call.access.rulebook.rules)
    if (isKeptBy(call, rule) && (await goesWith(rule, scope, tables))) ended.push(rule)
  await amend(call, tables, { ended })

  oweScrub(tables.state, { names: true })
  call.record(
    {
      definitions: unlessEmpty(idsOf(definitions)),
      writers: unlessEmpty(idsOf(writers)),
      unsigned: unlessEmpty(marks.map(({ memory, seq }): [string, number] => [memory, seq])),
    },
    { erasesNames: scope },
  )
}

/** Whether a rule is erased with a scope. A legal hold never is, and a restriction lasts while its memories exist. */
async function goesWith(rule: Rule, scope: LocalScope, { memories }: Tables): Promise<boolean> {
  if (rule.type === 'access' && rule.sharedWith && isWithin(rule.sharedWith, scope)) return true
  if (rule.type === 'hold' || !isWithin(rule.scope, scope)) return false
  return rule.type !== 'restriction' || (await memories.filings('id', rule.ids)).length === 0
}

export async function writersOf({ writers }: Tables, scope: LocalScope): Promise<Writer[]> {
  const user = userOf(scope)
  return user !== undefined || isWholeTenant(scope) ? writers.find({ user }) : []
}

/** The marks by an actor named like the user. That actor is assumed to be the user, unless it still has memories. */
export async function signedBy({ marks, selections }: Tables, scope: LocalScope): Promise<Mark[]> {
  const user = userOf(scope)
  if (user === undefined) return []
  const signed = await marks.by(user, EARLIEST)
  return signed.length > 0 && !(await selections.hasAuthor(user)) ? signed : []
}
