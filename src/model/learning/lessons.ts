import type { Kind } from '../memory/memory.ts'
import { HOUR, type Instant } from '../time.ts'
import { type Feature, featuresOf, type Signal } from './features.ts'

export interface Example {
  memory: string
  grade: number
  /** The logarithm of its relevance, which is 0 for the best. */
  match: number
  features: Feature[]
}

/** The memories of one bundle, with their grades. */
export type Lesson = Example[]

/** What each feature adds to the logarithm of a score. */
export type FeatureWeights = Record<Feature, number>

/** The kind of the memory that last helped. */
export interface LastHelp {
  kind: Kind
  at: Instant
}

/** After a longer pause, the last useful kind no longer counts. */
const LONGEST_PAUSE = 8 * HOUR

export function kindBefore(last: LastHelp | undefined, now: Instant): Kind | undefined {
  return last && now - last.at <= LONGEST_PAUSE ? last.kind : undefined
}

/** The signals of each bundle. */
export type Bundles = readonly (readonly [Signal, ...Signal[]])[]

export function stepIn(bundle: readonly Signal[]): LastHelp | undefined {
  const useful = bundle.find(({ grade }) => grade > 0)
  const [, kind] = useful?.traits.find(([name]) => name === 'kind') ?? []
  return useful && { kind: kind as Kind, at: useful.at }
}

/** The bundles are oldest first, and so are the lessons. */
export function lessonsOf(bundles: Bundles): Lesson[] {
  let last: LastHelp | undefined
  return bundles.map((bundle) => {
    const [{ project, at }] = bundle
    const situation = { project, after: kindBefore(last, at) }
    last = stepIn(bundle) ?? last
    return bundle.map(({ memory, grade, relevance, traits }) => ({
      memory,
      grade,
      match: Math.log(Math.max(relevance, 1) / 100),
      features: featuresOf(traits, situation),
    }))
  })
}
