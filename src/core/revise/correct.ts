import * as z from 'zod'
import { anchors } from '../../model/anchors/anchor.ts'
import { AsknownError } from '../../model/errors.ts'
import { type Claim, type ClaimDraft, defaultSubject } from '../../model/facts/claim.ts'
import { memoryId } from '../../model/ids.ts'
import { importance, KINDS, type Memory, tagsOf } from '../../model/memory/memory.ts'
import { type Draft, memoryInput, metadata, tags, textOr } from '../../model/memory/memory-input.ts'
import type { LocalScope } from '../../model/scope.ts'
import { citedIn } from '../../storage/memory/citations.ts'
import { sightAgain, sightingsOf } from '../anchors/revalidate.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { writeResult } from '../write/results.ts'
import { successorChange } from './successor.ts'

/** The same fields as a new memory, but omitted fields are inherited from the old memory. */
const correction = memoryInput.extend({
  kind: z.enum(KINDS).optional(),
  importance: importance.optional(),
  tags: tags.optional(),
  metadata: metadata.optional(),
  anchors: anchors.optional(),
  cites: memoryInput.shape.cites.unwrap().optional(),
})
export type CorrectionInput = z.input<typeof correction>
type Given = z.output<typeof correction>

export const correct = operation({
  name: 'correct',
  summary: 'Void a memory, and save what is right',
  args: ['id', 'input'],
  permission: 'write',
  input: z.strictObject({ id: memoryId, input: textOr(correction) }),
  output: writeResult,
  names: ({ id }) => [id],
  async run({ id, input }, call) {
    // A memory is never edited, so this needs no lock. The commit checks that it is still there.
    const { old, claims, citations, sightings } = await call.read(async (tables, now) => ({
      old: expectLive(await lookUp(call, tables, [id]), id, now).memory,
      claims: await tables.claims.find('memory', [id]),
      citations: await tables.citations.find('citing', [id]),
      sightings: await sightingsOf(tables, id),
    }))
    if (old.form && !['quote', 'procedure'].includes(old.form.type)) {
      const cause = `Memory ${id} has the form ${old.form.type}, which a correction would lose.`
      throw new AsknownError('CONFLICT', `${cause} Retract it, and make another.`)
    }
    const keepsStart = (input.validFrom ?? input.observedAt) === undefined
    const commit = keepsStart ? claims.find((claim) => claim.commit)?.commit : undefined
    // A correction keeps the citations, so that a denial or an erasure of the evidence reaches it too. A quote or a
    // procedure cites only the turn or the episodes that it was made from, which a correction overrules.
    const own = citedIn(old.form ? [] : citations)
    const named = input.cites ?? [...own.cites, ...own.repeats]
    // Only an owner chooses the inferred citations. An agent's correction keeps them if it repeats the old memory.
    const repeats = named.filter((one) => own.repeats.includes(one) && call.caller.oversees)
    const cites = (input.cites ?? own.cites).filter((one) => !repeats.includes(one))
    const draft = inherit(
      { ...input, cites, ...(repeats.length > 0 && { repeats }) },
      old,
      claims,
      {
        ...call.caller.scope,
        ...old.scope,
      },
    )
    // A correction describes the code as it is now, so its anchors get new sightings.
    const seen = input.anchors ? [] : await sightAgain(call, old, sightings)
    const kept = { names: old.anchors, sightings: seen.length > 0 ? seen : sightings }
    const corrected = { ...old, commit, kept: input.anchors ? undefined : kept }
    return call.submit(await successorChange(call, draft, corrected))
  },
})

function inherit(
  given: Given & Pick<Draft, 'cites' | 'repeats'>,
  old: Memory,
  claims: readonly Claim[],
  scope: LocalScope,
): Draft {
  const followsObservation = old.validFrom === old.observedAt
  return {
    ...given,
    kind: given.kind ?? old.kind,
    importance: given.importance ?? old.importance,
    tags: given.tags ?? tagsOf(old),
    metadata: given.metadata ?? old.metadata,
    anchors: given.anchors ?? [],
    private: given.private ?? old.private,
    speaker: given.speaker ?? old.speaker,
    thread: given.thread ?? old.thread,
    observedAt: given.observedAt ?? old.observedAt,
    utcOffset: given.utcOffset ?? (given.observedAt === undefined ? old.utcOffset : undefined),
    validFrom: given.validFrom ?? (followsObservation ? undefined : old.validFrom),
    validUntil: given.validUntil ?? old.validUntil,
    claims: given.claims.map((claim) => {
      const before = counterpart(claim, claims)
      const subject = claim.subject ?? before?.subject ?? defaultSubject(scope)
      return { ...claim, subject, ...(before && ownDates(claim, before, given, old)) }
    }),
  }
}

/** The old claim that a new claim corrects, if exactly one matches. */
function counterpart({ subject, key }: ClaimDraft, claims: readonly Claim[]): Claim | undefined {
  const same = claims.filter((old) => old.key === key && old.subject === (subject ?? old.subject))
  return same.length === 1 ? same[0] : undefined
}

/** Keeps the dates that the old claim had of its own, unless the correction gives new ones. */
function ownDates(
  claim: ClaimDraft,
  before: Claim,
  given: Given,
  old: Memory,
): Partial<ClaimDraft> {
  const start = claim.validFrom ?? given.validFrom ?? given.observedAt
  const end = claim.validUntil ?? given.validUntil
  return {
    ...(start === undefined &&
      before.validFrom !== old.validFrom && { validFrom: before.validFrom }),
    ...(end === undefined && { validUntil: before.validUntil }),
  }
}
