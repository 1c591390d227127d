import * as z from 'zod'
import { commitmentTo } from '../../model/audit/commitment.ts'
import { unique } from '../../model/collections.ts'
import { statedClaim, toStatedClaim } from '../../model/facts/claim.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { relation } from '../../model/marks/relation.ts'
import type { Item } from '../../model/standing/item.ts'
import { item } from '../../model/standing/item.ts'
import { reason, STANDINGS, type Status } from '../../model/standing/standing.ts'
import { storyOf } from '../../model/standing/story.ts'
import { isoTime, toIso } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { withEdits } from '../anchors/edits.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp, outlinesInReach } from '../lookup/lookup.ts'
import { disclose, discretion, isWithheld, itemFor } from '../lookup/present.ts'
import { relative, relativesOf } from '../lookup/relatives.ts'
import { assess } from '../lookup/standing-inputs.ts'
import { walk } from '../relations/walk.ts'

const RELATIVE_TOKENS = 40

const cited = relative.extend({
  /** Whether the store inferred the citation from repeated text. If false, the writer stated it. */
  inferred: z.boolean(),
})

const provenance = item.extend({
  claims: z.array(statedClaim),
  /** For a move or a correction: the earlier memory, who changed it, and when it was recorded. */
  predecessor: z
    .object({
      id: z.string(),
      how: z.enum(['move', 'correct']),
      actor: z.string().optional(),
      recordedAt: isoTime,
    })
    .optional(),
  /** The evidence it was derived from. */
  cites: z.array(cited),
  /** The memories derived from it that the caller may see. */
  citedBy: z.array(cited),
  /** Its relations, in both directions, and the memories at their other ends. */
  relations: z.array(relation),
  related: z.array(relative),
  /** Whether one of these lists has more than the 100 that are shown. */
  truncated: z.boolean(),
  /** Every change of standing with its cause, oldest first. */
  history: z.array(reason.extend({ at: isoTime, standing: z.enum(STANDINGS) })),
  /** The commitment hash that the audit log should have for this memory, in the event that wrote it. */
  commitment: z.string(),
})
export type Provenance = z.output<typeof provenance>

export const why = operation({
  name: 'why',
  summary: 'Read a memory with its evidence and history',
  args: ['id'],
  permission: 'read',
  input: z.strictObject({ id: memoryId }),
  output: provenance,
  names: ({ id }) => [id],
  run: ({ id }, call) =>
    call.read(async (tables, now) => {
      const moment = call.present
      const { memory, salt } = expectLive(await lookUp(call, tables, [id]), id, now)
      const assessment = await assess(call, tables, [memory], moment)
      const { inputs } = assessment
      const claims = await tables.claims.find('memory', [id])
      const [status] = (await disclose(call, tables, [assessment.statusOf(memory)])) as [Status]
      const story = storyOf(memory, inputs, moment)
      const history = story.slice(-LIMITS.relatives)
      const discreet = await discretion(call, tables, history)

      const cites = await otherEnds(call, tables, id, 'cited')
      const citedBy = await otherEnds(call, tables, id, 'citing')
      const around = await walk(call, tables, id, { moment, depth: 1, limit: LIMITS.relatives })
      const related = await relativesOf(call, tables, around.memories, {
        moment,
        tokens: RELATIVE_TOKENS,
      })
      const others = [...cites.shown, ...citedBy.shown, ...related]
      call.record({ memories: unique([id, ...others.map((other) => other.id)]) })
      const [shown] = (await withEdits(call, tables, [itemFor(call, memory, status, moment)])) as [
        Item,
      ]
      return {
        ...shown,
        claims: isWithheld(call, memory, status) ? [] : claims.map(toStatedClaim),
        ...(await predecessorOf(call, tables, id)),
        cites: cites.shown,
        citedBy: citedBy.shown,
        relations: around.relations,
        related,
        truncated: cites.more || citedBy.more || around.truncated || story.length > history.length,
        history: history.map((change) => ({ ...discreet(change), at: toIso(change.at) })),
        commitment: commitmentTo(salt, memory, claims),
      }
    }),
})

async function predecessorOf(
  call: Call,
  tables: Tables,
  id: string,
): Promise<Pick<Provenance, 'predecessor'>> {
  for (const { type: how, memory, actor } of await tables.marks.find('other', [id])) {
    if (how !== 'move' && how !== 'correct') continue
    const old = (await outlinesInReach(tables, call.clearance, [memory])).get(memory)
    if (old)
      return {
        predecessor: {
          id: old.id,
          how,
          ...(actor && { actor }),
          recordedAt: toIso(old.recordedAt),
        },
      }
  }
  return {}
}

/** The memories that this one cites, or is cited by, and that the caller may read. */
async function otherEnds(
  call: Call,
  tables: Tables,
  id: string,
  end: 'citing' | 'cited',
): Promise<{ shown: z.output<typeof cited>[]; more: boolean }> {
  const citations = await tables.citations.find(end === 'cited' ? 'citing' : 'cited', [id])
  const isInferred = new Map(citations.map((one) => [one[end], one.inferred === true]))
  const found = [
    ...(await outlinesInReach(tables, call.clearance, [...isInferred.keys()])).values(),
  ]
  const first = found.sort((a, b) => a.seq - b.seq).slice(0, LIMITS.relatives)
  const shown = await relativesOf(call, tables, first, {
    moment: call.present,
    tokens: RELATIVE_TOKENS,
  })
  return {
    shown: shown.map((one) => ({ ...one, inferred: isInferred.get(one.id) ?? false })),
    more: found.length > first.length,
  }
}
