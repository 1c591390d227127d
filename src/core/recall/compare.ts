import * as z from 'zod'
import { memoryId } from '../../model/ids.ts'
import { KINDS, type Kind, type Memory } from '../../model/memory/memory.ts'
import { opening } from '../../model/text/excerpt.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { relative } from '../lookup/relatives.ts'
import { expectChangeable } from '../marks/authority.ts'
import { addMarks } from '../marks/marking.ts'
import { signed } from '../marks/signed.ts'
import { Aids } from './aids.ts'
import type { Candidate } from './items.ts'
import { find, recall } from './recall.ts'

/** These kinds record what was said or how far a task has come, so they neither overturn nor are overturned. */
const PASSING: readonly Kind[] = ['turn', 'progress']

/** Tuned on `bench/reversals/tuning.jsonl`. */
const NEAREST = {
  shown: 4,
  /** At most this many are marked as possible rivals. Each needs `relevance`, and `share` of the best relevance. */
  noted: 2,
  relevance: 1.1,
  share: 0.7,
}

const TOKENS = { query: 120, shown: 80 }

const output = z.object({
  /** The most similar earlier memories, nearest first, each with the start of its text. */
  nearest: z.array(relative),
})
export type CompareResult = z.output<typeof output>

export const compare = operation({
  name: 'compare',
  summary: 'Find the earlier memories that a new one may overturn',
  args: ['id'],
  permission: 'write',
  shows: true,
  input: z.strictObject({ id: memoryId }),
  output,
  names: ({ id }) => [id],
  async run({ id }, call) {
    const memory = await call.read(
      async (tables, now) => expectLive(await lookUp(call, tables, [id]), id, now).memory,
    )
    expectChangeable(call.access, memory)
    const nearest = PASSING.includes(memory.kind) ? [] : await nearestTo(call, memory)
    const best = nearest[0]?.relevance ?? 0
    const rivals = nearest
      .slice(0, NEAREST.noted)
      .filter(({ relevance = 0 }) => relevance >= Math.max(NEAREST.relevance, NEAREST.share * best))
    const shown = nearest.map(({ item }) =>
      relative.parse({ ...item, text: opening(item.text, TOKENS.shown) }),
    )
    return call.commit(async (tables, now) => {
      // The new memory or a rival may have been erased since the search.
      expectLive(await lookUp(call, tables, [id]), id, now)
      const noted = (await tables.marks.find('other', [id])).filter(
        ({ type }) => type === 'resemblance',
      )
      const made = { ...signed(call, now), type: 'resemblance', other: id } as const
      const older = noted.length > 0 ? [] : rivals.map(({ item }) => item.id)
      await addMarks(
        tables,
        older.map((one) => ({ ...made, memory: one })),
      )
      call.record({ memories: shown.map((one) => one.id) })
      return { nearest: shown }
    })
  },
})

async function nearestTo(call: Call, memory: Memory): Promise<Candidate[]> {
  const query = opening(memory.text, TOKENS.query)
  const kinds = KINDS.filter((kind) => !PASSING.includes(kind))
  const request = recall.input.parse({ query, kinds, limit: NEAREST.shown + 1 })
  // A private memory's words must not reach a model on another machine.
  const aids = new Aids(call, memory.private ? '' : query)
  const { candidates } = await find(call, request, aids)
  const isEarlier = ({ item }: Candidate): boolean =>
    item.id !== memory.id && Date.parse(item.recordedAt) <= memory.recordedAt
  return candidates
    .filter(isEarlier)
    .sort((a, b) => (b.relevance ?? 0) - (a.relevance ?? 0))
    .slice(0, NEAREST.shown)
}
