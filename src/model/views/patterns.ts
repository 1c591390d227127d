import { groupBy } from '../collections.ts'
import { UNCONDITIONAL } from '../facts/condition.ts'
import { definitionAt } from '../facts/definition.ts'
import { type ClaimEntry, entriesAt, type KeyRecord } from '../facts/entries.ts'
import { LIMITS } from '../limits.ts'
import type { Memory } from '../memory/memory.ts'
import { weaker } from '../origin.ts'
import { DAY, type Moment } from '../time.ts'
import { inWords } from './fact-lines.ts'
import { digestOf, type Line } from './view.ts'

/** A pattern needs three occasions, since two may be chance. Claims older than a year are ignored. */
const OCCASIONS = 3
const WINDOW = 365 * DAY

/** A memory that makes a claim, and what it was derived from. */
export interface Witness extends Pick<Memory, 'id' | 'thread' | 'observedAt'> {
  cites: readonly string[]
}

/** Groups of claims from the last year that agree on a value, or on a member, and that no claim of that year denies. */
export function agreementsOn(record: KeyRecord, moment: Moment): ClaimEntry[][] {
  const { validAt, knownAt } = moment
  const observed = entriesAt(record, { knownAt, includePrivate: false }).filter(
    ({ claim, validFrom, value }) =>
      (value !== undefined || (claim.op === 'end' && !claim.erased)) &&
      claim.conditions === UNCONDITIONAL &&
      validFrom <= validAt &&
      validFrom > validAt - WINDOW,
  )
  const isMany = definitionAt(record.definitions, knownAt)?.many
  const byValue = groupBy(
    observed.filter(({ value }) => value !== undefined),
    ({ value }) => value,
  )
  const denies = ({ claim }: ClaimEntry, value: string | undefined): boolean =>
    claim.op === 'end' ? (claim.value ?? value) === value : !isMany && claim.value !== value
  return [...byValue].flatMap(([value, agreeing]) => {
    const vouched = agreeing.filter(({ claim }) => claim.origin !== 'external')
    const isDenied = observed.some((entry) => denies(entry, value))
    return vouched.length >= OCCASIONS && !isDenied ? [vouched.slice(-LIMITS.evidence)] : []
  })
}

/** The pattern, if the claims were made on enough independent occasions: in different threads or on different days. */
export function patternOf(
  { subject, key }: KeyRecord,
  agreeing: readonly ClaimEntry[],
  witnesses: ReadonlyMap<string, Witness>,
): Line | undefined {
  const used = new Set<string>()
  const independent = agreeing.filter(({ claim }) => {
    const witness = witnesses.get(claim.memory)
    if (!witness) return false
    const { id, thread, observedAt, cites } = witness
    const roots = [
      thread ? `thread ${thread}` : `day ${Math.floor(observedAt / DAY)}`,
      id,
      ...cites,
    ]
    const isNew = !roots.some((root) => used.has(root))
    for (const root of roots) used.add(root)
    return isNew
  })
  if (independent.length < OCCASIONS) return undefined
  const fact = { subject, key, value: JSON.parse(independent[0]?.value ?? 'null') }
  return {
    id: `p${digestOf(fact)}`,
    text: `${inWords(fact)}, on each of ${independent.length} occasions`,
    cites: independent.map(({ claim }) => claim.memory),
    // A generalisation is an inference, so its origin is at most `agent`.
    origin: independent.map(({ claim }) => claim.origin).reduce(weaker, 'agent'),
    label: 'proposed',
    fact,
  }
}
