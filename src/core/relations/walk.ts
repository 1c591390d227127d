import { LIMITS } from '../../model/limits.ts'
import { type Relation, type RelationType, relationOf } from '../../model/marks/relation.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { outlinesInReach } from '../lookup/lookup.ts'

export interface Route {
  moment: Moment
  depth: number
  limit: number
  /** Only relations of these types. Empty means all. */
  types?: readonly RelationType[]
  /** `out` goes from a relation's `from` to its `to`. Default: both ways. */
  direction?: 'out' | 'in' | 'both'
}

export interface Surroundings {
  /** Nearest first, without the starting memory. */
  memories: (Outline & { depth: number })[]
  relations: Relation[]
  truncated: boolean
}

/** Walks breadth first. It visits each memory once, and never passes through one that is out of reach. */
export async function walk(
  { clearance }: Call,
  tables: Tables,
  start: string,
  route: Route,
): Promise<Surroundings> {
  const found: Surroundings = { memories: [], relations: [], truncated: false }
  const met = new Set([start])
  const crossed = new Set<number>()
  let edge = [start]
  for (let depth = 1; depth <= route.depth && edge.length > 0; depth++) {
    const steps = (await stepsFrom(tables, edge, route)).filter(({ seq }) => !crossed.has(seq))
    const ends = steps.map(({ end }) => end)
    const visible = await outlinesInReach(tables, clearance, ends)
    edge = []
    for (const { seq, relation, end } of steps) {
      const memory = visible.get(end)
      if (!memory || crossed.has(seq)) continue
      const isFull = !met.has(end) && found.memories.length === route.limit
      if (isFull || found.relations.length === LIMITS.pageItems)
        return { ...found, truncated: true }
      crossed.add(seq)
      found.relations.push(relation)
      if (met.has(end)) continue
      met.add(end)
      edge.push(end)
      found.memories.push({ ...memory, depth })
    }
  }
  return found
}

async function stepsFrom(
  { marks }: Tables,
  ids: readonly string[],
  { moment, types = [], direction = 'both' }: Route,
): Promise<{ seq: number; relation: Relation; end: string }[]> {
  const here = new Set(ids)
  const touching = [...(await marks.find('memory', ids)), ...(await marks.find('other', ids))]
  return touching
    .sort((a, b) => a.seq - b.seq)
    .flatMap((mark) => {
      const relation = relationOf(mark, moment)
      if (!relation || (types.length > 0 && !types.includes(relation.type))) return []
      const { seq } = mark
      if (direction !== 'in' && here.has(relation.from)) return { seq, relation, end: relation.to }
      return direction !== 'out' && here.has(relation.to)
        ? { seq, relation, end: relation.from }
        : []
    })
}
