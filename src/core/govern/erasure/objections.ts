import { groupBy, idsOf, unique } from '../../../model/collections.ts'
import type { InferredReach } from '../../../model/copies/inferred-links.ts'
import type { Outline } from '../../../model/memory/memory.ts'
import { forbiddenBy } from '../../../model/rules/access.ts'
import { inWords, type Rule } from '../../../model/rules/rule.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { inferredReachOf } from '../../lookup/inferred.ts'
import { type SpreadOptions, spreadOf } from './spread.ts'

/** What can be erased of some memories. */
export interface Clearing {
  /** With all that holds their words. */
  memories: FiledId[]
  /** How many of them were not asked for. */
  derived: number
  /** How many of those that were asked for stay, and in words the rules for which they do. */
  kept: number
  keptBy: string[]
  /** For a dry run: what goes only by inferred citations. */
  inferredReach(): Promise<InferredReach>
}

interface Objection {
  rule: Rule
  memory: Outline
}

/** What was written from a scope goes with that scope, so a rule on that scope keeps it too. */
async function objectionsTo(
  { access }: Call,
  tables: Tables,
  filed: readonly FiledId[],
  rules: readonly Rule[],
): Promise<Objection[]> {
  if (rules.length === 0) return []
  const ids = idsOf(filed)
  return (await tables.memories.outlines('id', ids)).flatMap((memory) => {
    const { writtenFrom: scope = memory.scope } = memory
    const rule = access.firstOn(rules, memory) ?? access.firstOn(rules, { ...memory, scope })
    return rule ? { rule, memory } : []
  })
}

/** Refuses the erasure of memories if a legal hold or an access rule objects to that of one. */
export async function expectErasable(
  call: Call,
  tables: Tables,
  memories: readonly FiledId[],
): Promise<void> {
  const [first] = await objectionsTo(call, tables, memories, call.access.objections('erase'))
  if (first) throw forbiddenBy(first.rule, 'erase', first.memory)
}

/** Leaves out what a rule objects to, and each memory with which that would have to go. */
export async function sparing(
  call: Call,
  tables: Tables,
  asked: readonly FiledId[],
  {
    rules = call.access.objections('erase'),
    ...options
  }: SpreadOptions & { rules?: readonly Rule[] },
): Promise<Clearing> {
  const { memories: all, steps } = await spreadOf(tables, asked, options)
  const objections = await objectionsTo(call, tables, all, rules)
  const spared = new Set(objections.map(({ memory }) => memory.id))
  const leadingTo = groupBy(steps, ({ to }) => to)
  for (const id of spared) for (const { from } of leadingTo.get(id) ?? []) spared.add(from)

  const free = asked.filter(({ id }) => !spared.has(id))
  const going = spared.size > 0 ? await spreadOf(tables, free, options) : { memories: all, steps }
  const { memories } = going
  return {
    memories,
    derived: memories.length - free.length,
    kept: asked.length - free.length,
    keptBy: unique(objections.map(({ rule }) => inWords(rule))),
    inferredReach: () => inferredReachOf(call, tables, idsOf(free), going.steps),
  }
}
