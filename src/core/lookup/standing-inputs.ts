import { groupBy, idsOf, keyBy, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { Assessment, type StandingInputs } from '../../model/standing/assessment.ts'
import type { Moment } from '../../model/time.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { claimsAsSeen, marksAsSeen } from './as-seen.ts'
import { driftOf } from './drift.ts'
import { loadRecords } from './records.ts'

interface Reading {
  /** Also read the claims that start before those of these memories. */
  whole?: boolean
  /** The only moment at which the memories will be assessed. */
  at?: Moment
  /** The memories' marks, if already read. Marks of other memories are ignored. */
  marks?: readonly Mark[] | undefined
}

/** Loads what the standing of these memories depends on. Most have no claims or dependencies, and need only marks. */
export async function loadStandingInputs(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  { whole = false, marks: given, at }: Reading = {},
): Promise<StandingInputs> {
  const asked = keyBy(memories, ({ id }) => id)
  const claimsOf = (some: Iterable<Outline>): Promise<Claim[]> =>
    tables.claims.find(
      'memory',
      [...some].flatMap(({ id, claimCount }) => (claimCount > 0 ? id : [])),
    )
  const [own, ownClaims] = await together([
    given?.filter(({ memory }) => asked.has(memory)) ??
      tables.marks.find('memory', [...asked.keys()]),
    claimsOf(asked.values()),
  ])
  const needed = unique(own.flatMap(({ type, other }) => (type === 'depends_on' && other) || []))
  const dependencies = await tables.memories.outlines('id', needed)
  const gone = dependencies.length < needed.length ? await tables.tombstones.byIds(needed) : []
  const further = dependencies.filter(({ id }) => !asked.has(id))
  const [furtherMarks, furtherClaims] = await together([
    tables.marks.find('memory', idsOf(further)),
    claimsOf(further),
  ])

  const marks = own.concat(furtherMarks)
  const claimants = keyBy([...asked.values(), ...further], ({ id }) => id)
  const claims = claimsAsSeen(tables, ownClaims.concat(furtherClaims))
  const viewpoints = claims.map(({ subject, key, memory }) => ({
    subject,
    key,
    scope: claimants.get(memory)?.scope ?? {},
  }))
  const earliest = claims.reduce((first, { validFrom }) => Math.min(first, validFrom), Infinity)
  return {
    marks: await marksAsSeen(call, tables, marks, [...asked.values(), ...further]),
    claims: groupBy(claims, ({ memory }) => memory),
    dependencies: keyBy(dependencies, ({ id }) => id),
    erasures: new Map(gone.map(({ id, erasedAt }) => [id, erasedAt])),
    records: await loadRecords(call, tables, viewpoints, {
      since: whole ? undefined : earliest,
      at,
    }),
  }
}

export async function assess(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  moment: Moment,
  marks?: readonly Mark[],
): Promise<Assessment> {
  const inputs = await loadStandingInputs(call, tables, memories, { marks, at: moment })
  // Staleness applies only to the present: answers about the past must not change with the checkout.
  const isPresent = moment.validAt >= call.present.validAt && moment.knownAt >= call.now
  const drift = isPresent ? await driftOf(call, tables, memories, inputs.marks) : undefined
  return new Assessment(inputs, moment, drift)
}
