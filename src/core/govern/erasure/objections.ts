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

/** The part of a requested erasure that the rules allow. */
export interface Clearing {
  /** The memories to erase, including those that the erasure cascades to. */
  memories: FiledId[]
  /** How many of them were not asked for. */
  derived: number
  /** How many requested memories are kept, and descriptions of the rules that keep them. */
  kept: number
  keptBy: string[]
  /** For a dry run: the memories that are reached only through inferred citations. */
  inferredReach(): Promise<InferredReach>
}

interface Objection {
  rule: Rule
  memory: Outline
}

/** A memory is also erased with the scope that it was written from, so a rule on that scope protects it too. */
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

/** Throws if a legal hold or an access rule forbids erasing any of the memories. */
export async function expectErasable(
  call: Call,
  tables: Tables,
  memories: readonly FiledId[],
): Promise<void> {
  const [first] = await objectionsTo(call, tables, memories, call.access.objections('erase'))
  if (first) throw forbiddenBy(first.rule, 'erase', first.memory)
}

/** Plans an erasure that skips the memories that a rule protects, and any memory whose erasure would cascade to them. */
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
