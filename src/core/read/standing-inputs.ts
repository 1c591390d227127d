import { groupBy, keyBy, unique } from '../../model/collections.ts'
import type { Outline } from '../../model/memory.ts'
import { Assessment, type StandingInputs } from '../../model/standing/assessment.ts'
import type { Moment } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { driftOf } from '../anchors/drift.ts'
import { loadRecords } from '../facts/records.ts'
import type { Call } from '../gate/call.ts'
import { claimsAsSeen, marksAsSeen } from './as-seen.ts'

/** Reads what the standing of these memories rests on. `whole` also reads the claims before theirs. */
export async function loadStandingInputs(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  { whole = false } = {},
): Promise<StandingInputs> {
  const asked = keyBy(memories, ({ id }) => id)
  const own = await tables.marks.find('memory', [...asked.keys()])
  const needed = own.flatMap(({ type, other }) => (type === 'depends_on' && other) || [])
  const dependencies = await tables.memories.outlines('id', unique(needed))
  const further = dependencies.filter(({ id }) => !asked.has(id))
  const marks = own.concat(
    await tables.marks.find(
      'memory',
      further.map(({ id }) => id),
    ),
  )

  const claimants = keyBy(
    [...asked.values(), ...further].filter(({ claimCount }) => claimCount > 0),
    ({ id }) => id,
  )
  const claims = claimsAsSeen(tables, await tables.claims.find('memory', [...claimants.keys()]))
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
    records: await loadRecords(call, tables, viewpoints, whole ? undefined : earliest),
  }
}

export async function assess(
  call: Call,
  tables: Tables,
  memories: readonly Outline[],
  moment: Moment,
): Promise<Assessment> {
  const inputs = await loadStandingInputs(call, tables, memories)
  // A checkout tells nothing of the past, whose answers must not change.
  const isPresent = moment.validAt >= call.present.validAt && moment.knownAt >= call.now
  const drift = isPresent ? await driftOf(call, tables, memories, inputs.marks) : undefined
  return new Assessment(inputs, moment, drift)
}
