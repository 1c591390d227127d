import * as z from 'zod'
import { idsOf, unique } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import type { NewMark } from '../../model/marks/marks.ts'
import { pageOf, toPage } from '../../model/page.ts'
import { courseIn } from '../../model/procedures/steps.ts'
import { shortfallOf, trackRecord, trackRecordOf } from '../../model/procedures/track-record.ts'
import { scopeKey } from '../../model/scope.ts'
import { type Item, item } from '../../model/standing/item.ts'
import { statusInWords } from '../../model/standing/standing.ts'
import { type Instant, momentAt } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { present } from '../lookup/present.ts'
import { expectOwnUser } from '../marks/authority.ts'
import { addMarks } from '../marks/marking.ts'
import { changeResult, resultFor } from '../marks/outcome.ts'
import { signed } from '../marks/signed.ts'
import { formedPage, nameOf, versionOf } from '../read/formed.ts'
import { practiceOptions } from './episodes.ts'
import { Practice, type ProcedureCandidate, STAGES } from './practice.ts'

const procedure = item.extend({
  name: z.string(),
  version: z.int(),
  steps: z.array(z.string()),
  /** Only a `promoted` one is recalled. A `retired` one is replaced, retracted or archived. */
  stage: z.enum(STAGES),
  /** Counts only the episodes that the caller can see. */
  record: trackRecord,
  /** Whether an owner can approve the procedure now. If it only needs more outcomes, `lacks` says which. */
  ready: z.boolean(),
  lacks: z.string().optional(),
})
export type Procedure = z.output<typeof procedure>

export const listProcedures = operation({
  name: 'procedures.list',
  summary: 'List procedures with their track records',
  permission: 'read',
  input: practiceOptions,
  output: pageOf(procedure),
  run: ({ name, limit, cursor, ...times }, call) =>
    call.readAt(times, async (tables, { knownAt }) => {
      const request = {
        form: 'procedure',
        name,
        clearance: call.clearance,
        knownAt,
        limit,
        before: cursor,
      } as const
      const { memories, next } = await formedPage(call, tables, request)
      const described = new Map<string, Procedure>()
      for (const task of unique(memories.map(nameOf))) {
        const practice = await Practice.of(call, tables, task, knownAt)
        for (const one of await describe(call, tables, practice, knownAt))
          described.set(one.id, one)
      }
      call.record({ memories: idsOf(memories) })
      return toPage(
        memories.flatMap(({ id }) => described.get(id) ?? []),
        next,
      )
    }),
})

const isOnTrial = ({ status: { reason } }: ProcedureCandidate): boolean =>
  reason?.cause === 'unproven' || reason?.cause === 'demoted'

function lackOf(practice: Practice, candidate: ProcedureCandidate): string | undefined {
  const shortfall = shortfallOf(practice.runsOf(candidate))
  return shortfall && candidate.stage === 'demoted'
    ? `since it was demoted, ${shortfall}`
    : shortfall
}

async function describe(
  call: Call,
  tables: Tables,
  practice: Practice,
  knownAt: Instant,
): Promise<Procedure[]> {
  const items = await present(call, tables, practice.procedures, momentAt(knownAt, call.present))
  return practice.procedures.map((candidate, at) => {
    const { memory, stage } = candidate
    const lacks = isOnTrial(candidate) ? lackOf(practice, candidate) : undefined
    const item = items[at] as Item
    return {
      ...item,
      name: nameOf(item),
      version: versionOf(memory),
      steps: courseIn(item).steps,
      stage,
      record: trackRecordOf(practice.runsOf({ ...candidate, since: 0 })),
      ready: isOnTrial(candidate) && !lacks,
      ...(lacks && { lacks }),
    }
  })
}

export const approveProcedure = operation({
  name: 'procedures.approve',
  summary: 'Promote a procedure that has proved itself',
  args: ['id'],
  permission: 'review',
  input: z.strictObject({ id: memoryId }),
  output: changeResult,
  names: ({ id }) => [id],
  run: ({ id }, call) =>
    call.commit(async (tables, now) => {
      const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
      const practice = await Practice.of(call, tables, nameOf(memory), now)
      const candidate = practice.procedures.find((one) => one.memory.id === id)
      if (!candidate)
        throw new AsknownError(
          'NOT_FOUND',
          `Memory ${id} is not a procedure that episodes have proposed. Take the id from the list of procedures.`,
        )
      call.access.expect('review', memory)
      expectOwnUser(call.caller, memory)
      call.record({ memories: [id] })
      if (candidate.stage === 'promoted') return resultFor(call, tables, memory)
      expectProven(practice, candidate)

      const earlier = practice.procedures.filter(
        (other) =>
          other !== candidate &&
          (other.stage === 'promoted' || other.stage === 'demoted') &&
          scopeKey(other.memory.scope) === scopeKey(memory.scope),
      )
      const made = {
        ...signed(call, now),
        type: 'replace',
        other: id,
        from: call.present.clock,
      } as const
      await tables.marks.lift(candidate.trials, { at: now, outcome: 'accepted', actor: made.actor })
      await addMarks(
        tables,
        earlier.map((other): NewMark => ({ ...made, memory: other.memory.id })),
      )
      return resultFor(call, tables, memory)
    }),
})

function expectProven(practice: Practice, candidate: ProcedureCandidate): void {
  const { memory, status } = candidate
  if (!isOnTrial(candidate))
    throw new AsknownError(
      'CONFLICT',
      `Procedure ${memory.id} is ${statusInWords(status)}, and cannot be approved.`,
    )
  const shortfall = lackOf(practice, candidate)
  if (!shortfall) return
  const remedy = 'An outcome is evaluated once an owner has given it, with the episode or after.'
  throw new AsknownError(
    'CONFLICT',
    `Procedure ${memory.id} is not proven yet: ${shortfall}. ${remedy}`,
  )
}
