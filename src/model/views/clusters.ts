import { UndirectedGraph } from 'graphology'
import louvainModule from 'graphology-communities-louvain'
import { groupBy } from '../collections.ts'
import { giveWay, mapPaced } from '../pace.ts'
import type { Entity } from './entities.ts'

// Its types declare a default export, where the CommonJS module is the function itself.
const louvain = louvainModule as unknown as typeof louvainModule.default

export interface Member {
  id: string
  entities: ReadonlyMap<string, Entity>
  /** The ids of the memories that it cites or has a relation to. */
  links: readonly string[]
}

export interface Cluster {
  /** The id of the oldest member, so that it stays the same as the topic grows. */
  id: string
  label: string
  /** The most central first. */
  members: string[]
}

/** The edge weight of a relation. A memory's entities weigh 1 in total, so one relation outweighs all its words. */
const RELATION = 2
const ENTITIES_A_MEMORY = 10
const LABEL_WORDS = 3

/** An entity that occurs in more than this share of the memories does not distinguish topics. */
const TOO_COMMON = 0.6
const FEWEST_TO_TELL = 5

/** Louvain communities in the graph of memories and their entities, largest first. Pass `members` oldest first. */
export async function clustersOf(members: readonly Member[]): Promise<Cluster[]> {
  const spread = countOf(members.flatMap(({ entities }) => [...entities.keys()]))
  const rarity = (key: string): number => {
    const count = spread.get(key) ?? 0
    const isTelling = count > 1 && (count <= TOO_COMMON * members.length || count < FEWEST_TO_TELL)
    return isTelling ? Math.log(1 + members.length / count) : 0
  }

  const graph = new UndirectedGraph<object, { weight: number }>()
  for (const { id } of members) graph.addNode(id)
  for (const { id, entities, links } of members) {
    await giveWay()
    const telling = [...entities]
      .map(([key, { weight }]) => ({ key, weight: weight * rarity(key) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, ENTITIES_A_MEMORY)
    const total = telling.reduce((sum, { weight }) => sum + weight, 0)
    for (const { key, weight } of telling)
      graph.mergeEdge(id, ` ${key}`, { weight: weight / total })
    for (const other of links)
      if (other !== id && graph.hasNode(other)) graph.mergeEdge(id, other, { weight: RELATION })
  }

  // In a fixed order, so that the same memories always give the same topics.
  const communityOf = louvain(graph, { randomWalk: false })
  await giveWay()
  const sizes = countOf(members.map(({ id }) => String(communityOf[id])))
  // A memory that is alone in its community joins another memory that shares one of its entities.
  for (const { id } of members.filter((one) => sizes.get(String(communityOf[one.id])) === 1)) {
    const near = graph.neighbors(id).flatMap((entity) => graph.neighbors(entity))
    const host = near.find((other) => other !== id && !other.startsWith(' '))
    if (host) communityOf[id] = communityOf[host] as number
  }
  const centrality = (id: string): number =>
    graph.reduceNeighbors(
      id,
      (sum, other) => sum + (communityOf[other] === communityOf[id] ? graph.degree(other) : 0),
      0,
    )
  const groups = [...groupBy(members, ({ id }) => communityOf[id]).values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => b.length - a.length)
  return mapPaced(groups, (group) => ({
    id: group[0].id,
    label: labelOf(group, spread),
    members: group
      .map(({ id }) => ({ id, centrality: centrality(id) }))
      .reverse()
      .sort((a, b) => b.centrality - a.centrality)
      .map(({ id }) => id),
  }))
}

/** Labels a cluster with the entities that are common among its members and rare elsewhere. */
function labelOf(group: readonly Member[], spread: ReadonlyMap<string, number>): string {
  const named = group.flatMap(({ entities }) => [...entities].filter(([, { name }]) => name))
  const scored = [...groupBy(named, ([key]) => key)].map(([key, uses]) => {
    const [, best] = uses.reduce((a, b) => (b[1].weight > a[1].weight ? b : a))
    const score = (uses.length ** 2 / (spread.get(key) ?? 1)) * Math.sqrt(best.weight)
    return { name: best.name, score, isShared: uses.length > 1 }
  })
  const shared = scored.filter(({ isShared }) => isShared)
  const best = (shared.length > 0 ? shared : scored).sort((a, b) => b.score - a.score)
  return (
    best
      .slice(0, LABEL_WORDS)
      .map(({ name }) => name)
      .join(', ') || 'Related memories'
  )
}

function countOf(keys: readonly string[]): Map<string, number> {
  return new Map([...groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length]))
}
