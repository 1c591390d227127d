import { groupBy } from '../collections.ts'
import { boostsFrom } from './boosts.ts'
import type { Feature, Signal } from './features.ts'
import {
  type Bundles,
  type FeatureWeights,
  type LastHelp,
  type Lesson,
  lessonsOf,
  stepIn,
} from './lessons.ts'
import { trainRanker } from './ranker.ts'

/** How many memories must have been called useful or useless for each stage. */
export const SIGNALS_FOR = { boosts: 20, ranker: 200 }

/** In the ranker stage, a user's taste is retrained after this many new signals. */
const SIGNALS_A_ROUND = 20

/** This share of the questions, the newest, is held out to evaluate the ranker. */
const HELD_OUT = 0.25

/** How many standard errors a ranker must gain over no learning. It is high because the trial is repeated often. */
const CLEAR_LEAD = 3

/** No taste changes a score by more than this factor, either way. */
const STRONGEST = 3

export const STAGES = ['collecting', 'boosts', 'ranker'] as const

/** What is learned of one user. */
export interface Taste {
  stage: (typeof STAGES)[number]
  signals: number
  weights: FeatureWeights
  /** How many signals have arrived since the weights were trained. */
  unlearned: number
  last?: LastHelp | undefined
  /** The latest evaluation: pairwise accuracy on the held-out questions, for the current and the candidate weights. */
  trial?: { current: number; candidate: number; adopted: boolean } | undefined
}

export function factorOf(weights: FeatureWeights, features: readonly Feature[]): number {
  const sum = features.reduce((total, feature) => total + (weights[feature] ?? 0), 0)
  return Math.min(Math.max(Math.exp(sum), 1 / STRONGEST), STRONGEST)
}

/** Updates a user's taste after `added` new signals. Without `before`, it is computed from `all` alone. */
export function learn(all: readonly Signal[], before?: Taste, added = 0): Taste {
  const bundles = [...groupBy(all, ({ bundle }) => bundle).values()]
  const last = bundles.map(stepIn).findLast(Boolean)
  const signals = all.filter(({ grade }) => grade !== 0).length
  const base = { signals, last, unlearned: 0 }
  if (signals < SIGNALS_FOR.boosts) return { ...base, stage: 'collecting', weights: {} }
  if (signals < SIGNALS_FOR.ranker)
    return { ...base, stage: 'boosts', weights: boostsFrom(lessonsOf(bundles)) }
  if (before?.trial && before.unlearned + added < SIGNALS_A_ROUND)
    return { ...before, ...base, unlearned: before.unlearned + added }
  return { ...base, ...chooseRanker(bundles, before) }
}

function chooseRanker(
  bundles: Bundles,
  before: Taste | undefined,
): Pick<Taste, 'stage' | 'weights' | 'trial'> {
  const lessons = lessonsOf(bundles)
  const questions = [
    ...groupBy([...lessons.entries()], ([at]) => questionOf(bundles[at] ?? [])).values(),
  ].map((asked) => asked.map(([, lesson]) => lesson))
  // Split by question, not by bundle. Otherwise a ranker could pass by memorising a repeated question's answer.
  const first = Math.floor(questions.length * (1 - HELD_OUT))
  const [training, heldOut] = [questions.slice(0, first).flat(), questions.slice(first)]
  // A question counts once, however often it was asked.
  const accuracyOf = (weights: FeatureWeights): number[] =>
    heldOut.flatMap((asked) => {
      const accuracies = asked.flatMap((lesson) => accuracyOn(lesson, weights) ?? [])
      return accuracies.length > 0 ? mean(accuracies) : []
    })
  const isProven = (weights: FeatureWeights): boolean =>
    isAhead(accuracyOf(weights), accuracyOf({}))

  // Fall back to the boosts if the earlier ranker no longer beats them.
  const ofBoosts = mean(accuracyOf(boostsFrom(training)))
  const earlier = before?.stage === 'ranker' ? before.weights : {}
  const stays = isProven(earlier) && mean(accuracyOf(earlier)) >= ofBoosts
  const current = stays ? mean(accuracyOf(earlier)) : ofBoosts

  const trained = trainRanker(training)
  const candidate = mean(accuracyOf(trained))
  const trial = { current, candidate, adopted: candidate > current && isProven(trained) }
  return trial.adopted || stays
    ? { stage: 'ranker', weights: trial.adopted ? trained : earlier, trial }
    : { stage: 'boosts', weights: boostsFrom(lessons), trial }
}

/** Queries are not stored, so a question is identified by its best-matching memory. */
function questionOf(bundle: readonly Signal[]): string {
  return bundle.reduce((best, one) => (one.relevance > best.relevance ? one : best)).memory
}

/** The share of a lesson's differently graded pairs that the weights put in the right order. */
function accuracyOn(lesson: Lesson, weights: FeatureWeights): number | undefined {
  const scored = lesson.map(({ grade, match, features }) => ({
    grade,
    score: match + Math.log(factorOf(weights, features)),
  }))
  const pairs = scored.flatMap((better) =>
    scored
      .filter(({ grade }) => grade < better.grade)
      .map(({ score }) => (1 + Math.sign(better.score - score)) / 2),
  )
  return pairs.length > 0 ? mean(pairs) : undefined
}

function isAhead(ours: readonly number[], theirs: readonly number[]): boolean {
  const leads = ours.map((accuracy, at) => accuracy - (theirs[at] ?? 0))
  const lead = mean(leads)
  const variance = mean(leads.map((one) => (one - lead) ** 2))
  return lead > CLEAR_LEAD * Math.sqrt(variance / (leads.length - 1))
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1)
}
