import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { type Claim, defaultSubject, toStatedClaim } from '../../model/facts/claim.ts'
import { narrow } from '../../model/identity.ts'
import { memoryId } from '../../model/ids.ts'
import { counts, isLink, isOpen, questionOf } from '../../model/marks/marks.ts'
import type { OwnField } from '../../model/memory/fields.ts'
import { statedIn } from '../../model/memory/fields.ts'
import { type Memory, tagsOf } from '../../model/memory/memory.ts'
import { type Draft, memoryInput } from '../../model/memory/memory-input.ts'
import { isWithin, type LocalScope, scope, scopeKey, toAllProjects } from '../../model/scope.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import { citedIn } from '../../storage/memory/citations.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { sightingsOf } from '../anchors/revalidate.ts'
import type { Call } from '../gate/call.ts'
import { perform } from '../gate/mutation.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { expectChangeable } from '../marks/authority.ts'
import { duplicatesOf } from '../marks/hand-over.ts'
import { addMarks } from '../marks/marking.ts'
import { type ChangeResult, changeResult, expectStanding, resultFor } from '../marks/outcome.ts'
import { signed } from '../marks/signed.ts'
import { expectNoProbation } from '../writers/writers.ts'
import { successorChange } from './successor.ts'

const moveResult = changeResult.extend({
  /** For `moved`, `id` is the memory's new id. */
  outcome: z.enum(['moved', 'proposed', 'unchanged']),
})
export type MoveResult = z.output<typeof moveResult>

export const move = operation({
  name: 'move',
  summary: 'Put a memory in another scope',
  args: ['id', 'scope'],
  permission: 'write',
  input: z.strictObject({ id: memoryId, scope }),
  output: moveResult,
  names: ({ id }) => [id],
  run: ({ id, scope: given }, call) =>
    call.commit(async (tables, now): Promise<MoveResult> => {
      narrow(call.caller, given)
      const { tenant: _, ...target } = given
      const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
      expectChangeable(call.access, memory)
      if (memory.form) {
        const cause = `Memory ${id} has the form ${memory.form.type}, and stays where it was made.`
        throw new AsknownError('CONFLICT', `${cause} Save what it says in the other scope.`)
      }
      const isThere = scopeKey(target) === scopeKey(memory.scope)
      if (call.caller.oversees && !isThere)
        return { ...(await moveMemory(call, tables, { memory, target }, now)), outcome: 'moved' }
      if (!isThere) await propose(call, tables, { memory, target }, now)
      call.record({ memories: [id] })
      const outcome = isThere ? 'unchanged' : 'proposed'
      return { ...(await resultFor(call, tables, memory)), outcome }
    }),
})

interface Move {
  memory: Memory
  target: LocalScope
}

/** A memory is never edited, so a move writes a copy in the target scope and voids the original. */
export async function moveMemory(
  call: Call,
  tables: Tables,
  { memory, target }: Move,
  now: Instant,
): Promise<ChangeResult> {
  const { id } = memory
  await expectStanding(call, tables, memory)
  const claims = await tables.claims.find('memory', [id])
  const { cites, repeats } = citedIn(await tables.citations.find('citing', [id]))
  const from = memory.writtenFrom ?? memory.scope
  const write = await successorChange(
    call,
    { ...draftOf({ memory, target }, claims, cites), repeats },
    {
      ...memory,
      scope: target,
      commit: claims.find((claim) => claim.commit)?.commit,
      kept: { names: memory.anchors, sightings: await sightingsOf(tables, id) },
      // A memory that is only widened is still erased with the scope that it came from.
      move: { writtenFrom: isWithin(from, target) ? from : target },
    },
  )
  const { id: moved, standing, reason } = await perform(write, tables)
  // The original has the same text, so it cites the copy, and is erased with it. So do its duplicates, if promoting one
  // would show the text again to readers who have just lost it.
  const duplicates = isWithin(memory.scope, target) ? [] : await duplicatesOf(tables, [id])
  const left = [id, ...duplicates.map((duplicate) => duplicate.memory)]
  tables.citations.insert(left.map((citing) => ({ citing, cited: moved })))
  await relink(tables, id, moved, now)
  return { id: moved, standing, ...(reason && { reason }) }
}

/** The fields that a moved memory gets anew, or through its `Correction`. A memory with a form is never moved. */
type SetByMove = 'id' | 'recordedAt' | 'scope' | 'writtenFrom' | 'actor' | 'anchors' | 'form'

function draftOf({ memory, target }: Move, claims: readonly Claim[], cites: string[]): Draft {
  const { origin, observedAt, validFrom, validUntil } = memory
  const subjectOf = ({ subject }: Claim): string =>
    subject === defaultSubject(memory.scope) ? defaultSubject(target) : subject
  const kept: Record<Exclude<OwnField, SetByMove>, unknown> = {
    ...statedIn(memory),
    tags: tagsOf(memory),
    origin,
    private: memory.private,
    observedAt: toIso(observedAt),
    validFrom: toIso(validFrom),
    validUntil: validUntil === undefined ? undefined : toIso(validUntil),
  }
  return validate(memoryInput, {
    ...kept,
    cites,
    claims: claims.map((claim) => ({
      ...toStatedClaim(claim),
      subject: subjectOf(claim),
      ...(claim.commit !== undefined && { validFrom: undefined }),
    })),
  })
}

async function relink(tables: Tables, old: string, moved: string, now: Instant): Promise<void> {
  const { marks } = tables
  const links = [
    ...(await marks.find('memory', [old])),
    ...(await marks.find('other', [old])),
  ].filter((mark) => isLink(mark.type) && counts(mark, now))
  await marks.lift(links, { at: now, outcome: 'dropped' })
  await addMarks(
    tables,
    links.map((link) => ({ ...link, at: now, [link.memory === old ? 'memory' : 'other']: moved })),
  )
}

/** Proposes a move to all projects. Idempotent, but throws if an earlier proposal was rejected. */
async function propose(
  call: Call,
  tables: Tables,
  { memory, target }: Move,
  now: Instant,
): Promise<void> {
  const { caller } = call
  if (scopeKey(target) !== scopeKey(toAllProjects(memory.scope))) {
    const cause = `The role ${caller.role} may only propose that a memory hold in all projects.`
    throw new AsknownError('FORBIDDEN', `${cause} Ask the user to move it.`)
  }
  expectNoProbation(call, 'propose a move')
  await expectStanding(call, tables, memory)
  const asked = (await tables.marks.find('memory', [memory.id])).filter(
    ({ type }) => type === 'move',
  )
  if (asked.some(({ lifted }) => lifted && lifted.outcome !== 'dropped'))
    throw new AsknownError('CONFLICT', `The user has kept memory ${memory.id} in its project.`)
  if (asked.some((mark) => isOpen(mark, call.present))) return
  const made = signed(call, now)
  const question = questionOf('proposed', call.present.clock)
  await addMarks(tables, [{ ...made, type: 'move', memory: memory.id, question }])
}
