import type { Kind } from '../memory/memory.ts'
import type { Item } from '../standing/item.ts'
import { DAY, type Instant } from '../time.ts'

/** What can be liked or disliked about a memory, such as `['kind', 'gotcha']`. */
export type Trait = [name: string, value: string]

/** The context of a recall: its project, and the kind of the memory that helped last. */
export interface RecallSituation {
  project?: string | undefined
  after?: Kind | undefined
}

/** A trait, optionally in a situation, serialised as JSON. */
export type Feature = string

/** One memory of one bundle that got feedback. */
export interface Signal {
  bundle: string
  memory: string
  /** 1: useful. -1: useless. 0: it was in the bundle, and the feedback did not mention it. */
  grade: number
  /** How well it matched the query, in percent of the best. */
  relevance: number
  project: string | undefined
  traits: Trait[]
  at: Instant
}

/** The traits whose values are ids, names or users' text. */
export const NAMING_TRAITS = ['memory', 'author', 'tag']

const SHORT_TEXT = 100
const LONG_TEXT = 400
const RECENT = 7 * DAY
const MOST_TAGS = 8

type Described = Pick<
  Item,
  'id' | 'text' | 'kind' | 'tags' | 'origin' | 'actor' | 'importance' | 'scope' | 'observedAt'
>

export function traitsOf(item: Described, now: Instant): Trait[] {
  const { length } = item.text
  return [
    ['memory', item.id],
    ['kind', item.kind],
    ['origin', item.origin],
    ['author', item.actor],
    ['importance', String(item.importance)],
    ['length', length < SHORT_TEXT ? 'short' : length < LONG_TEXT ? 'medium' : 'long'],
    ['age', now - Date.parse(item.observedAt) < RECENT ? 'recent' : 'older'],
    ['reach', item.scope.project === undefined ? 'all projects' : 'one project'],
    ...item.tags.slice(0, MOST_TAGS).map((tag): Trait => ['tag', tag]),
  ]
}

/** A feature for each trait, for each trait but `memory` in this project, and for the kind after the last useful kind. */
export function featuresOf(
  traits: readonly Trait[],
  { project, after }: RecallSituation,
): Feature[] {
  return traits.flatMap((trait) => {
    const [name] = trait
    const situations: RecallSituation[] = [{}]
    if (project !== undefined && name !== 'memory') situations.push({ project })
    if (after !== undefined && name === 'kind') situations.push({ after })
    return situations.map((situation) => JSON.stringify([trait, situation]))
  })
}

export function readFeature(feature: Feature): [Trait, RecallSituation] {
  return JSON.parse(feature)
}
