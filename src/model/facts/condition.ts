import * as z from 'zod'
import { unique } from '../collections.ts'
import { canonical, fieldsOf, type Scalar, scalar, smallJson } from '../json.ts'

export type Comparison = Partial<Record<'gt' | 'gte' | 'lt' | 'lte', Scalar>>
type Test = Scalar | Scalar[] | Comparison

/** All its tests must hold. A list means any of. */
export type Condition = Record<string, Test>

/** The attributes of the situation in which a question is asked. */
export type Context = Record<string, Scalar>

export interface Conditions {
  when?: Condition
  unless?: Condition
}

const bound = scalar.exactOptional()

const test = z.union(
  [
    scalar,
    z.array(scalar).min(1, 'must list at least one value'),
    z
      .strictObject({ gt: bound, gte: bound, lt: bound, lte: bound })
      .refine((bounds) => Object.keys(bounds).length > 0, 'must set gt, gte, lt or lte'),
  ],
  { error: 'must be a plain value, a list of them, or a comparison such as { gte: 18 }' },
)

export const condition = smallJson<Condition>(fieldsOf(test))
export const context = fieldsOf(scalar)

export const UNCONDITIONAL = ''

/** Serialises conditions canonically, ignoring order and duplicates. Empty conditions are `UNCONDITIONAL`. */
export function writeConditions({ when = {}, unless = {} }: Conditions): string {
  const given = Object.entries({ when, unless })
    .map(([name, tests]) => [name, Object.entries(tests).map(inPlainForm)] as const)
    .filter(([, tests]) => tests.length > 0)
    .map(([name, tests]) => [name, Object.fromEntries(tests)])
  return given.length > 0 ? canonical(Object.fromEntries(given)) : UNCONDITIONAL
}

function inPlainForm([attribute, given]: [string, Test]): [string, Test] {
  if (!Array.isArray(given)) return [attribute, given]
  const options = unique(given).sort((a, b) => (canonical(a) < canonical(b) ? -1 : 1))
  return [attribute, options.length === 1 ? (options[0] ?? null) : options]
}

/** A placeholder for the conditions of an erased timeline. `name` only distinguishes it from other timelines. */
export function erasedConditions(name: string): string {
  return `#${name}`
}

export function erasedNumberOf(written: string): number | undefined {
  return written.startsWith('#') ? Number(written.slice(1)) : undefined
}

export function readConditions(written: string): Conditions {
  return holdsEverywhere(written) ? {} : JSON.parse(written)
}

/** True for no conditions, and for erased conditions, which rule nothing out. */
export function holdsEverywhere(written: string): boolean {
  return !written.startsWith('{')
}

/** False if the context rules a claim out. Otherwise the attributes that the context lacks for a decision. */
export function undecidedBy({ when = {}, unless }: Conditions, given: Context): string[] | false {
  const required = unknownsOf(when, given)
  const excepted = unless !== undefined && unknownsOf(unless, given)
  if (!required || (excepted && excepted.length === 0)) return false
  return [...required, ...(excepted || [])]
}

/** False if a test fails, whatever else is missing. Otherwise the attributes that are missing. */
function unknownsOf(tests: Condition, given: Context): string[] | false {
  const missing: string[] = []
  for (const [attribute, expected] of Object.entries(tests)) {
    const actual = Object.hasOwn(given, attribute) ? given[attribute] : undefined
    if (actual === undefined) missing.push(attribute)
    else if (!passes(actual, expected)) return false
  }
  return missing
}

function passes(actual: Scalar, expected: Test): boolean {
  if (Array.isArray(expected)) return expected.includes(actual)
  if (typeof expected !== 'object' || expected === null) return actual === expected
  return Object.entries(expected).every(([operator, limit]) => {
    if (actual === null || limit === null || typeof actual !== typeof limit) return false
    if (actual === limit) return operator.endsWith('e')
    return actual > limit === operator.startsWith('g')
  })
}
