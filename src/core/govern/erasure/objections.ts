import { groupBy, unique } from '../../../model/collections.ts'
import { inWords, type Rule } from '../../../model/rules/rule.ts'
import type { FiledId } from '../../../storage/memory/memories.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import type { Call } from '../../gate/call.ts'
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

/** Refuses the erasure of memories if a legal hold or an access rule objects to that of one. */
export async function expectErasable(
  { access }: Call,
  tables: Tables,
  memories: readonly FiledId[],
): Promise<void> {
  if (access.objections('erase').length === 0) return
  const ids = memories.map(({ id }) => id)
  for (const memory of await tables.memories.outlines('id', ids)) access.expect('erase', memory)
}

/** Leaves out what a rule objects to, and its evidence, with which it would have to go. */
export async function sparing(
  { access }: Call,
  tables: Tables,
  asked: readonly FiledId[],
  objections: readonly Rule[] = access.objections('erase'),
): Promise<Clearing> {
  const all = await withDerived(tables, asked)
  const ids = objections.length > 0 ? all.map(({ id }) => id) : []
  const byRule = groupBy(await tables.memories.outlines('id', ids), (memory) =>
    access.firstOn(objections, memory),
  )
  byRule.delete(undefined)

  const spared = new Set([...byRule.values()].flat().map(({ id }) => id))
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
    keptBy: unique([...byRule.keys()].flatMap((rule) => (rule ? inWords(rule) : []))),
  }
}
