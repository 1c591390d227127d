import { unique } from '../collections.ts'
import {
  type Condition,
  holdsEverywhere,
  readConditions,
  UNCONDITIONAL,
  undecidedBy,
} from '../facts/condition.ts'
import { entriesAt, type KeyRecord } from '../facts/entries.ts'
import { type Question, resolve } from '../facts/resolve.ts'
import type { Json } from '../json.ts'
import { weaker } from '../origin.ts'
import { opening } from '../text/excerpt.ts'
import { toIso } from '../time.ts'
import { digestOf, type Line } from './view.ts'

/** Only this many of a key's latest conditions are shown. */
const MOST_CASES = 20
const VALUE_TOKENS = 200

/** A line for what holds on a key in general, and one for each condition under which that differs. */
export function factLines(record: KeyRecord, question: Question): Line[] {
  const entries = entriesAt(record, question)
  const conditions = unique(entries.map(({ claim }) => claim.conditions))
    .filter((one) => !holdsEverywhere(one) && undecidedBy(readConditions(one), question.context))
    .slice(-MOST_CASES)
  return [UNCONDITIONAL, ...conditions].flatMap((assuming): Line[] => {
    const asked = { ...question, assuming }
    const { subject, key, value, sides, evidence, dissent } = resolve(record, asked)
    const grounds = entries.filter(
      (entry) =>
        evidence.includes(entry.claim.memory) &&
        entry.claim.conditions === assuming &&
        entry.value !== undefined &&
        entry.validFrom <= question.validAt &&
        question.validAt < entry.until,
    )
    if (grounds.length === 0) return []
    // Not `entry.until`: a replacement's date may come from a memory that the reader cannot see.
    const until = Math.max(...grounds.map(({ claim }) => claim.validUntil ?? Infinity))
    const under = grounds.some(({ claim }) => claim.op === 'override')
      ? resolve({ ...record, claims: record.claims.filter(({ op }) => op !== 'override') }, asked)
      : undefined
    const fact = {
      ...{ subject, key },
      ...(sides ? { sides } : { value }),
      ...readConditions(assuming),
      ...(until < Infinity && { until: toIso(until) }),
      ...(under?.value !== undefined && { usually: under.value }),
    }
    const cites = unique([...evidence, ...(under?.value === undefined ? [] : under.evidence)])
    const origins = entries.filter(({ claim }) => cites.includes(claim.memory))
    return [
      {
        id: digestOf([subject, key, assuming]),
        text: inWords(fact) + (dissent.length > 0 ? ' (a later, weaker claim disagrees)' : ''),
        cites,
        ...(dissent.length > 0 && { dissent }),
        origin: origins.map(({ claim }) => claim.origin).reduce(weaker),
        ...(sides && { label: 'contested' }),
        fact,
      },
    ]
  })
}

export function inWords(fact: NonNullable<Line['fact']>): string {
  const { key, value = null, sides, when, unless, until, usually } = fact
  const parts = [
    `${key}: ${sides?.map(spelled).join(' or ') ?? spelled(value)}`,
    when && `when ${spelledCondition(when)}`,
    unless && `unless ${spelledCondition(unless)}`,
    until && `until ${until.slice(0, 10)}`,
    usually !== undefined && `otherwise ${spelled(usually)}`,
  ]
  return parts.filter(Boolean).join(', ')
}

function spelled(value: Json): string {
  const plain = (one: Json): string => (typeof one === 'string' ? one : JSON.stringify(one))
  return opening(Array.isArray(value) ? value.map(plain).join('; ') : plain(value), VALUE_TOKENS)
}

const SIGNS: Record<string, string> = { gt: '>', gte: '≥', lt: '<', lte: '≤' }

function spelledCondition(condition: Condition): string {
  const tests = Object.entries(condition).flatMap(([name, test]) =>
    typeof test !== 'object' || test === null || Array.isArray(test)
      ? `${name} is ${[test].flat().map(spelled).join(' or ')}`
      : Object.entries(test).map(([sign, bound]) => `${name} ${SIGNS[sign]} ${spelled(bound)}`),
  )
  return tests.join(' and ')
}
