import { groupBy, unique } from '../collections.ts'
import type { Json } from '../json.ts'
import { LIMITS } from '../limits.ts'
import type { Origin } from '../origin.ts'
import type { Instant, Moment } from '../time.ts'
import { lastOf, type Point, precedes } from './claim.ts'
import {
  type Context,
  holdsEverywhere,
  readConditions,
  UNCONDITIONAL,
  undecidedBy,
} from './condition.ts'
import { definitionAt, originsInOrder } from './definition.ts'
import { type ClaimEntry, entriesAt, type KeyRecord } from './entries.ts'
import type { Fact } from './fact.ts'
import { frontOf, lastBlanks, readFront, timelinesOf } from './timeline.ts'

export interface Question extends Omit<Moment, 'clock'> {
  context: Context
  includePrivate: boolean
  /** Overrides `context`: only these conditions hold, as serialised by `writeConditions`. */
  assuming?: string
}

interface Rules {
  validAt: Instant
  /** Strongest first. */
  origins: readonly Origin[]
  /** The result of `undecidedBy` for each set of conditions. */
  undecided: ReadonlyMap<string, string[] | false>
}

/** The claims that win on a key, or on one member of it. */
interface Outcome {
  winners: ClaimEntry[]
  dissent: ClaimEntry[]
  missing: string[]
}

/** Resolves the claims on a key to a fact. `docs/facts.md` describes the rules. */
export function resolve(record: KeyRecord, question: Question): Fact {
  const definition = definitionAt(record.definitions, question.knownAt)
  const known = entriesAt(record, question)
  const conditions = unique(known.map(({ claim }) => claim.conditions))
  const rules: Rules = {
    validAt: question.validAt,
    origins: originsInOrder(definition),
    undecided: new Map(conditions.map((text) => [text, undecidedIn(text, question)])),
  }
  const entries = known.filter(({ claim }) => rules.undecided.get(claim.conditions))
  const lines = definition?.many ? membersOf(entries, rules.validAt) : [entries]
  const outcomes = lines.flatMap((line) => acrossOrigins(line, rules) ?? [])
  return toFact(record, outcomes, { ...rules, many: definition?.many ?? false })
}

function undecidedIn(conditions: string, { context, assuming }: Question): string[] | false {
  if (assuming === undefined) return undecidedBy(readConditions(conditions), context)
  return (conditions === assuming || holdsEverywhere(conditions)) && []
}

/** Each member's own claims, with the endings that name no member and so end them all. */
function membersOf(entries: readonly ClaimEntry[], validAt: Instant): ClaimEntry[][] {
  const members = groupBy(entries, ({ claim }) => claim.value)
  const endings = timelinesOf(members.get(undefined) ?? []).flatMap((line) =>
    lastBlanks(line, validAt),
  )
  members.delete(undefined)
  return [...members.values()].map((own) => [...own, ...endings])
}

/** The strongest origin with an answer wins. If a stronger origin's value has ended, older weaker claims are ignored. */
function acrossOrigins(entries: readonly ClaimEntry[], rules: Rules): Outcome | undefined {
  let closings: Point[] = []
  let outcome: Outcome | undefined
  for (const origin of rules.origins) {
    const closing = lastOf(closings)
    const open = entries.filter(
      (entry) => entry.claim.origin === origin && !(closing && precedes(entry, closing)),
    )
    const readings = timelinesOf(open).map((line) =>
      readFront(frontOf(line, rules.validAt), rules.validAt),
    )
    const answers = readings.map(({ standing }) => standing).filter(({ length }) => length > 0)
    if (outcome) outcome.dissent = outcome.dissent.concat(disagreeing(answers.flat(), outcome))
    else if (answers.length > 0) outcome = acrossTimelines(answers, rules)
    else closings = closings.concat(readings.flatMap((reading) => reading.closings))
  }
  return outcome
}

function disagreeing(weaker: readonly ClaimEntry[], { winners }: Outcome): ClaimEntry[] {
  const last = lastOf(winners)
  const values = new Set(winners.map(({ value }) => value))
  return weaker.filter((entry) => last && precedes(last, entry) && !values.has(entry.value))
}

/**
 * Picks the most specific of one origin's answers. If the context cannot decide it, `missing` lists the attributes
 * needed by every answer that could beat the best decided answer.
 */
function acrossTimelines(answers: readonly ClaimEntry[][], { undecided }: Rules): Outcome {
  const ranked = answers.map(toAnswer).sort(byPrecedence)
  const lacks = ({ conditions }: Answer): string[] => undecided.get(conditions) || []
  const atLeast = (bar: Answer | undefined): Answer[] =>
    ranked.filter((answer) => !bar || byPrecedence(answer, bar) <= 0)
  const best = atLeast(ranked[0])
  const isDecided = best.every((answer) => lacks(answer).length === 0)
  const fallback = ranked.find((answer) => lacks(answer).length === 0)
  return {
    winners: best.flatMap(({ entries }) => entries),
    dissent: [],
    missing: isDecided ? [] : atLeast(fallback).flatMap(lacks),
  }
}

interface Answer {
  entries: ClaimEntry[]
  depth: number
  conditions: string
  priority: number
}

function toAnswer(entries: ClaimEntry[]): Answer {
  const { depth, conditions, priority } = entries.reduce((a, b) =>
    b.claim.priority > a.claim.priority ? b : a,
  ).claim
  return { entries, depth, conditions, priority }
}

function byPrecedence(a: Answer, b: Answer): number {
  const isConditional = ({ conditions }: Answer): number => Number(conditions !== UNCONDITIONAL)
  return b.depth - a.depth || isConditional(b) - isConditional(a) || b.priority - a.priority
}

function toFact(
  { subject, key }: KeyRecord,
  outcomes: readonly Outcome[],
  { origins, many }: Rules & { many: boolean },
): Fact {
  const winners = outcomes.flatMap((outcome) => outcome.winners).sort(inOrder)
  const sides = [...groupBy(winners, ({ value = '' }) => value)]
  const values = sides.map(([value]): Json => JSON.parse(value))
  const missing = unique(outcomes.flatMap((outcome) => outcome.missing)).sort()
  const answer = (status: Fact['status'], details: Partial<Fact> = {}): Fact => ({
    subject,
    key,
    status,
    ...details,
    // One memory from each side comes first, so that the limit does not drop a whole side.
    evidence: memoryIdsOf([...sides.map(([, [first]]) => first), ...winners]),
    dissent: memoryIdsOf(outcomes.flatMap(({ dissent }) => dissent).sort(inOrder)),
  })

  if (winners.length === 0) return answer('unknown')
  if (missing.length > 0)
    return answer('context_unknown', { missing: missing.slice(0, LIMITS.fields) })
  if (!many && values.length > 1)
    return answer('contested', { sides: values.slice(0, LIMITS.evidence) })
  return answer('known', {
    value: many ? values.slice(-LIMITS.members) : values[0],
    origin: origins.findLast((origin) => winners.some(({ claim }) => claim.origin === origin)),
    ...(values.length > LIMITS.members && { truncated: true }),
  })
}

function inOrder(a: ClaimEntry, b: ClaimEntry): number {
  return a.validFrom - b.validFrom || a.claim.seq - b.claim.seq
}

function memoryIdsOf(entries: readonly ClaimEntry[]): string[] {
  return unique(entries.map(({ claim }) => claim.memory)).slice(0, LIMITS.evidence)
}
