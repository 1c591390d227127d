import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import {
  counts,
  type Fate,
  fateOf,
  isOpen,
  type LinkType,
  type Mark,
  type NewMark,
  questionOf,
} from '../../model/marks/marks.ts'
import { ENDABLE_TYPES, RELATION_TYPES } from '../../model/marks/relation.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { isStronger, weaker } from '../../model/origin.ts'
import type { Access } from '../../model/rules/access.ts'
import type { Instant } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { authorityOf, expectChangeable, isChallenge } from '../marks/authority.ts'
import { addMarks } from '../marks/marking.ts'
import { changeResult, resultFor } from '../marks/outcome.ts'
import { signed } from '../marks/signed.ts'
import { expectNoProbation } from '../writers/writers.ts'
import { cutCitation } from './cut.ts'

const inputFor = <Type extends string>(types: readonly [Type, ...Type[]]) =>
  z
    .strictObject({ from: memoryId, type: z.enum(types), to: memoryId })
    .refine(({ from, to }) => from !== to, {
      path: ['to'],
      error: 'must be another memory than from',
    })

const shared = {
  permission: 'write',
  output: changeResult,
  names: ({ from, to }: { from: string; to: string }) => [from, to],
} as const

/** The two memories of a relation, with the existing marks between them. */
interface Pair {
  tables: Tables
  now: Instant
  from: Outline
  to: Outline
  between: Mark[]
}

export const relate = operation({
  ...shared,
  name: 'relate',
  input: inputFor(RELATION_TYPES),
  summary: 'Relate two memories',
  args: ['from', 'type', 'to'],
  run: ({ type, ...ids }, call) =>
    call.commit(async (tables, now) => {
      expectNoProbation(call, 'relate memories')
      const lookup = await lookUp(call, tables, [ids.from, ids.to])
      const from = expectLive(lookup, ids.from, now).memory
      const to = expectLive(lookup, ids.to, now).memory
      const [own, other] = type === 'supersedes' ? [to, from] : [from, to]
      const pair = { tables, now, from, to, between: await marksBetween(tables, own.id, other.id) }
      await (type === 'supersedes' ? supersede(call, pair) : link(call.access, type, pair))
      call.record({ memories: [from.id, to.id], how: type })
      return resultFor(call, tables, own)
    }),
})

export const unrelate = operation({
  ...shared,
  name: 'unrelate',
  input: inputFor(ENDABLE_TYPES),
  summary: 'End a relation',
  args: ['from', 'type', 'to'],
  run: ({ from, type, to }, call) =>
    call.commit(async (tables, now) => {
      if (type === 'repeats') return cutCitation(call, tables, { citing: from, cited: to })
      const { caller } = call
      expectNoProbation(call, 'end a relation')
      const [own, other] = type === 'supersedes' ? [to, from] : [from, to]
      const lookup = await lookUp(call, tables, [from, to])
      const { memory } = expectLive(lookup, own, now)
      // Allow an erased target: a memory that depends on one stays stale until the relation is ended.
      if (type !== 'depends_on' || !lookup.erased.has(other)) expectLive(lookup, other, now)
      const made = (await marksBetween(tables, own, other)).filter(
        (mark) =>
          mark.type === (type === 'supersedes' ? 'replace' : type) &&
          !mark.question &&
          counts(mark, now),
      )
      if (made.length === 0) {
        const cause = 'There is no such relation, or it is inferred, proposed or a correction.'
        throw new AsknownError('NOT_FOUND', `${cause} Call "why" to list a memory's relations.`)
      }
      expectChangeable(call.access, memory)
      const isOthers = (mark: Mark): boolean =>
        mark.actor !== caller.actor || isStronger(mark.origin, authorityOf(caller))
      if (!caller.oversees && made.some(isOthers)) {
        const cause = 'Another actor made this relation, and an agent takes back only its own.'
        throw new AsknownError('FORBIDDEN', `${cause} Ask an owner.`)
      }
      await tables.marks.lift(made, { at: now, outcome: 'dropped', actor: caller.actor })
      call.record({ memories: [from, to], how: type })
      return resultFor(call, tables, memory)
    }),
})

async function marksBetween({ marks }: Tables, own: string, other: string): Promise<Mark[]> {
  return (await marks.find('memory', [own])).filter((mark) => mark.other === other)
}

async function link(access: Access, type: LinkType, pair: Pair): Promise<void> {
  const { caller } = access
  const { tables, now, from, to, between } = pair
  const origin = authorityOf(caller)
  expectChangeable(access, from)
  if (type === 'depends_on' && isStronger(from.origin, origin)) {
    const cause = `Memory ${from.id} has a stronger origin, and this could make it stale.`
    throw new AsknownError('FORBIDDEN', `${cause} Ask an owner.`)
  }
  if (between.some((mark) => mark.type === type && counts(mark, now))) return
  const { actor } = caller
  await addMarks(tables, [{ type, memory: from.id, other: to.id, actor, origin, at: now }])
}

/** Replaces one stored memory with another, under the same rules as `replaces`. */
async function supersede(call: Call, { tables, now, from, to, between }: Pair): Promise<void> {
  const { access, caller } = call
  const origin = weaker(authorityOf(caller), from.origin)
  const challenges = isChallenge(access, origin, 'replace', to)
  const obstacle = obstacleTo(fateOf(await tables.marks.find('memory', [from.id]), now), to)
  if (obstacle) {
    const cause = `Memory ${from.id} ${obstacle}, so it cannot supersede that one.`
    throw new AsknownError('CONFLICT', `${cause} Save what is true now, with replaces.`)
  }
  const earlier = between.filter(({ type }) => type === 'replace')
  if (
    earlier.some((mark) =>
      mark.question ? challenges && isOpen(mark, call.present) : counts(mark, now),
    )
  )
    return
  const wasDeclined = between.some(({ lifted }) => lifted && lifted.outcome !== 'dropped')
  const mark: NewMark = {
    type: 'replace',
    memory: to.id,
    other: from.id,
    ...signed(access, now),
    from: from.validFrom,
    question: challenges
      ? questionOf(wasDeclined ? 'rejected_before' : 'challenge', call.present.clock)
      : undefined,
  }
  const answered = between.filter((question) => isOpen(question, call.present))
  await tables.marks.lift(answered, { at: now, outcome: 'dropped', actor: caller.actor })
  await addMarks(tables, [mark])
}

function obstacleTo({ retraction, hold, replacement }: Fate, { id }: Outline): string | undefined {
  if (retraction) return 'is retracted'
  if (hold) return 'has not passed review'
  return replacement?.other === id ? `was replaced by ${id}` : undefined
}
