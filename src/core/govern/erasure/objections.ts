import { unique } from '../../../model/collections.ts'
import type { Outline } from '../../../model/memory.ts'
import { forbiddenBy } from '../../../model/rules/access.ts'
import { inWords, type Rule } from '../../../model/rules/rule.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
import { sourcesOf } from '../../read/lookup.ts'
import { withDerived } from './erase.ts'

/** What can be erased of some memories. */
export interface Clearing {
  /** With those that cite them. */
  memories: FiledId[]
  /** How many of them go only because they cite another. */
  derived: number
  /** How many of those that were asked for stay, and in words the rules for which they do. */
  kept: number
  keptBy: string[]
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
  const writtenFrom = await sourcesOf(tables, filed)
  return (await tables.memories.outlines('id', [...writtenFrom.keys()])).flatMap((memory) => {
    const scope = writtenFrom.get(memory.id) ?? memory.scope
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

/** Leaves out what a rule objects to, and its evidence, with which it would have to go. */
export async function sparing(
  call: Call,
  tables: Tables,
  asked: readonly FiledId[],
  rules: readonly Rule[] = call.access.objections('erase'),
): Promise<Clearing> {
  const all = await withDerived(tables, asked)
  const objections = await objectionsTo(call, tables, all, rules)
  const spared = new Set(objections.map(({ memory }) => memory.id))
  for (let newest = [...spared]; newest.length > 0; ) {
    const citations = await tables.citations.find('citing', newest)
    newest = unique(citations.map(({ cited }) => cited)).filter((id) => !spared.has(id))
    for (const id of newest) spared.add(id)
  }

  const free = asked.filter(({ id }) => !spared.has(id))
  const memories = spared.size > 0 ? await withDerived(tables, free) : all
  return {
    memories,
    derived: memories.length - free.length,
    kept: asked.length - free.length,
    keptBy: unique(objections.map(({ rule }) => inWords(rule))),
  }
}
