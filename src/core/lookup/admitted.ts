import { groupBy, idsOf, unique } from '../../model/collections.ts'
import { keepsInReserve } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { Access } from '../../model/rules/access.ts'
import type { Clearance } from '../../model/rules/clearance.ts'
import type { Rule } from '../../model/rules/rule.ts'
import { bearsOn } from '../../model/rules/selector.ts'
import type { Citation } from '../../storage/memory/citations.ts'
import type { FiledId } from '../../storage/memory/memories.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { withDerived } from './derived.ts'

/** Filters memories to those that the clearance may read, keeping their order. */
export async function admitted<Read extends Outline>(
  tables: Tables,
  clearance: Clearance,
  memories: readonly Read[],
): Promise<Read[]> {
  const cleared = memories.filter((memory) => clearance.admits(memory))
  if (clearance.denials.length === 0) return cleared
  const ids = idsOf(cleared)
  const derived = await derivedFrom(tables, ids, (evidence) => clearance.denialOf(evidence))
  return cleared.filter(({ id }) => !derived.has(id))
}

/** Like `admitted`, for objects that contain a memory. */
export async function admittedOf<Holder extends { memory: Outline }>(
  tables: Tables,
  clearance: Clearance,
  holders: readonly Holder[],
): Promise<Holder[]> {
  const memories = holders.map(({ memory }) => memory)
  const cleared = new Set(await admitted(tables, clearance, memories))
  return holders.filter(({ memory }) => cleared.has(memory))
}

/** The ids of the given memories that one of the caller's deny rules covers, directly or through a citation. */
export async function deniedAmong(
  tables: Tables,
  access: Access,
  memories: readonly Outline[],
): Promise<Set<string>> {
  const denials = access.denials('read')
  if (denials.length === 0) return new Set()
  const denialOf = (memory: Outline): Rule | undefined => access.firstOn(denials, memory)
  const derived = await derivedFrom(tables, idsOf(memories), denialOf)
  return new Set([...derived.keys(), ...memories.filter(denialOf).map(({ id }) => id)])
}

/** The denied memories that these shelves' memories cite, at any depth, and everything that cites a denied one. */
export async function derivedFromDenied(
  tables: Tables,
  clearance: Clearance,
  shelves: readonly number[],
): Promise<FiledId[]> {
  const { denials } = clearance
  if (denials.length === 0) return []
  const selectors = denials.map(({ memories }) => memories)
  const picked = await tables.selections.evidenceFor(shelves, selectors)
  const byShelf = groupBy(picked, ({ shelf }) => shelf)
  const suspects = (await tables.shelves.byIds([...byShelf.keys()]))
    .filter((shelf) => denials.some((rule) => bearsOn(rule, shelf)))
    .flatMap((shelf) => (byShelf.get(shelf.id) ?? []).map(({ id }) => id))
  const denied = (await tables.memories.outlines('id', suspects))
    .filter((evidence) => clearance.denialOf(evidence))
    .map(({ id }) => id)
  return withDerived(tables, await tables.memories.filings('id', denied))
}

/**
 * By id, the memories that cite, at any depth, evidence for which `find` returns a value, each with that value. A
 * denial follows citations, as erasure does, and a kept duplicate counts as citing its original.
 */
export async function derivedFrom<Found>(
  { citations, marks, memories }: Tables,
  ids: readonly string[],
  find: (evidence: Outline) => Found | undefined,
): Promise<Map<string, Found>> {
  const met = new Set(ids)
  let links: Citation[] = []
  for (let edge = [...met]; edge.length > 0; ) {
    const duplicates = (await marks.find('memory', edge))
      .filter(keepsInReserve)
      .map(({ memory, other = '' }) => ({ citing: memory, cited: other }))
    const made = [...(await citations.find('citing', edge)), ...duplicates]
    links = links.concat(made)
    edge = made.flatMap(({ cited }) => (!met.has(cited) && met.add(cited) ? cited : []))
  }
  const byCited = groupBy(links, ({ cited }) => cited)
  const sources = new Map<string, Found>()
  for (const evidence of await memories.outlines('id', unique(byCited.keys()))) {
    const found = find(evidence)
    if (found !== undefined) sources.set(evidence.id, found)
  }
  const derived = new Map<string, Found>()
  for (const [id, found] of sources) {
    for (const { citing } of byCited.get(id) ?? []) {
      derived.set(citing, found)
      if (!sources.has(citing)) sources.set(citing, found)
    }
  }
  return derived
}
