import type { Sighting } from '../anchors/anchor.ts'
import { type Claim, ERASED_VALUE, toStatedClaim } from '../facts/claim.ts'
import { erasedNumberOf } from '../facts/condition.ts'
import type { Mark } from '../marks/marks.ts'
import type { Memory } from '../memory/memory.ts'
import type { LocalScope } from '../scope.ts'
import { type Instant, toIso } from '../time.ts'
import type { ExportRecord } from './record.ts'

type Spelled<Type> = Extract<ExportRecord, { type: Type }>
type SpelledMark = NonNullable<Spelled<'memory'>['marks']>[number]
type SpelledClaim = NonNullable<Spelled<'memory'>['claims']>[number]
type SpelledBlank = NonNullable<Spelled<'erased'>['blanks']>[number]

const toIsoIfAny = (instant: Instant | undefined): string | undefined =>
  instant === undefined ? undefined : toIso(instant)

interface Belongings {
  writtenFrom: LocalScope | undefined
  claims: readonly Claim[]
  cites: string[]
  repeats: string[] | undefined
  sightings: readonly Sighting[]
  marks: SpelledMark[]
}

export function spellMemory(
  {
    id,
    text,
    seq: _seq,
    claimCount: _count,
    addedTags: _added,
    writtenFrom: _from,
    ...fields
  }: Memory,
  { claims, sightings, ...belongings }: Belongings,
): Spelled<'memory'> {
  return {
    type: 'memory',
    id,
    text,
    ...fields,
    observedAt: toIso(fields.observedAt),
    validFrom: toIso(fields.validFrom),
    validUntil: toIsoIfAny(fields.validUntil),
    recordedAt: toIso(fields.recordedAt),
    claims: claims.map(spellClaim),
    sightings: sightings.map(spellSighting),
    ...belongings,
  }
}

export function spellMark(mark: Mark, sightings: readonly Sighting[]): SpelledMark {
  const { type, other, actor, origin, partial, question, lifted } = mark
  return {
    ...{ type, other, actor, origin, partial },
    at: toIso(mark.at),
    from: toIsoIfAny(mark.from),
    question: question && { reason: question.reason, expiresAt: toIso(question.expiresAt) },
    lifted: lifted && { at: toIso(lifted.at), outcome: lifted.outcome, actor: lifted.actor },
    sightings: sightings.length > 0 ? sightings.map(spellSighting) : undefined,
  }
}

/** A blank has no subject or key, so it borrows them from a claim on the same key. */
export function spellBlank(blank: Claim, { subject, key }: Claim): SpelledBlank {
  const valueErased = blank.value === ERASED_VALUE
  return {
    ...spellClaim({ ...blank, subject, key, value: valueErased ? 'null' : blank.value }),
    origin: blank.origin,
    recordedAt: toIso(blank.recordedAt),
    valueErased,
    conditionsErased: erasedNumberOf(blank.conditions),
  }
}

function spellClaim(claim: Claim): SpelledClaim {
  return { ...toStatedClaim(claim), commit: claim.commit, held: claim.held }
}

function spellSighting(sighting: Sighting): Sighting {
  const { anchor, repository, path, type, file, content, code, commit } = sighting
  return { anchor, repository, path, type, file, content, code, commit }
}
