import * as z from 'zod'
import { idsOf } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { memoryId } from '../../model/ids.ts'
import { label } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { RESULTS } from '../../model/marks/marks.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { courseIn, nameFor, spellCourse } from '../../model/procedures/steps.ts'
import { isEvaluated, resultAmong } from '../../model/procedures/track-record.ts'
import { item } from '../../model/standing/item.ts'
import { momentFields } from '../../model/time.ts'
import { filled, listOf, prose, validate } from '../../model/validation.ts'
import { seenBy } from '../copies/seen.ts'
import { operation } from '../gate/operation.ts'
import { expectLive, lookUp, outlinesInReach } from '../lookup/lookup.ts'
import { present } from '../lookup/present.ts'
import { expectChangeable } from '../marks/authority.ts'
import { addMarks } from '../marks/marking.ts'
import { changeResult, resultFor } from '../marks/outcome.ts'
import { signed } from '../marks/signed.ts'
import { formedPage, nameOf } from '../read/formed.ts'
import type { WriteResult } from '../write/results.ts'
import { ALL_OR_NOTHING, writeIn } from '../write/write.ts'
import { expectNoProbation } from '../writers/writers.ts'
import { learnFrom, lesson } from './lessons.ts'
import { citationsOf } from './practice.ts'

const sentence = filled(prose(LIMITS.valueBytes))

const input = memoryInput
  .pick({
    tags: true,
    private: true,
    origin: true,
    across: true,
    thread: true,
    observedAt: true,
    idempotencyKey: true,
  })
  .extend({
    task: sentence,
    /** Shared by all episodes of one kind of task. Default: the name of a procedure in `used`, or the task's words. */
    name: label.optional(),
    /** What was done, in order. */
    steps: listOf(sentence, LIMITS.steps).default([]),
    /** The ids of the memories that were used. Erasing any of them also erases the episode. */
    used: listOf(memoryId, LIMITS.recallItems).default([]),
    /** It can also be given later. With the origin `user` or `tool` it counts as evaluated. */
    outcome: z.enum(RESULTS).optional(),
    /** Anything else about how it went. */
    note: sentence.optional(),
  })
export type EpisodeInput = z.input<typeof input>

const output = changeResult.extend(lesson.shape)
export type EpisodeResult = z.output<typeof output>

export const recordEpisode = operation({
  name: 'episodes.record',
  summary: 'Save how a task was done, and how that went',
  permission: 'write',
  input,
  output,
  names: ({ used }) => used,
  async run({ task, name, steps, used, outcome, note, ...same }, call) {
    await seenBy(call)
    return call.commit(async (tables, now) => {
      const known = [...(await lookUp(call, tables, used)).live.values()]
      const followed = known.find(({ memory }) => memory.form?.type === 'procedure')?.memory
      const metadata = {
        name: followed && name === undefined ? nameOf(followed) : nameFor(name ?? task),
        ...(outcome && { reported: outcome }),
        ...(note && { note }),
      }
      const draft = validate(memoryInput, {
        text: spellCourse({ task, steps }),
        kind: 'event',
        metadata,
        cites: used,
      })
      const written = await writeIn(
        call,
        tables,
        [{ ...draft, ...same, form: { type: 'episode' } }],
        {
          ...ALL_OR_NOTHING,
          accepted: (result, isRetry) => ({ ...result, isRetry }),
        },
      )
      const { isRetry, ...result } = written[0] as WriteResult & {
        isRetry: boolean
      }
      if (!outcome || isRetry) return output.parse(result)
      const made = signed(call, now)
      await addMarks(tables, [
        { ...made, origin: same.origin ?? made.origin, type: outcome, memory: result.id },
      ])
      const [stored] = await tables.memories.byIds([result.id])
      return output.parse({
        ...result,
        ...(await learnFrom(call, tables, stored?.memory as Memory, now)),
      })
    })
  },
})

export const evaluateEpisode = operation({
  name: 'episodes.evaluate',
  summary: "Give an episode's outcome",
  args: ['id', 'outcome'],
  permission: 'write',
  input: z.strictObject({ id: memoryId, outcome: z.enum(RESULTS) }),
  output,
  names: ({ id }) => [id],
  run: ({ id, outcome }, call) =>
    call.commit(async (tables, now) => {
      const { caller } = call
      const { memory } = expectLive(await lookUp(call, tables, [id]), id, now)
      if (memory.form?.type !== 'episode')
        throw new AsknownError(
          'NOT_FOUND',
          `Memory ${id} is not an episode. Take the id from the list of episodes.`,
        )
      expectChangeable(call.access, memory)
      expectNoProbation(call, 'give an outcome')
      if (!caller.oversees && memory.actor !== caller.actor)
        throw new AsknownError(
          'FORBIDDEN',
          `Another actor recorded episode ${id}. Ask an owner to evaluate it.`,
        )
      await addMarks(tables, [{ ...signed(call, now), type: outcome, memory: id }])
      call.record({ memories: [id], how: outcome })
      return {
        ...(await resultFor(call, tables, memory)),
        ...(await learnFrom(call, tables, memory, now)),
      }
    }),
})

const episode = item.omit({ text: true }).extend({
  name: z.string(),
  task: z.string(),
  steps: z.array(z.string()),
  /** Only the memories that the caller may see. */
  used: z.array(z.string()),
  outcome: z.enum(RESULTS).optional(),
  /** Whether the user or a tool gave the outcome. */
  evaluated: z.boolean(),
})
export type Episode = z.output<typeof episode>

export const practiceOptions = z.strictObject({
  /** Only those of this kind of task. */
  name: sentence.transform(nameFor).optional(),
  knownAt: momentFields.knownAt,
  ...pageFields,
})
export type PracticeOptions = z.input<typeof practiceOptions>

export const listEpisodes = operation({
  name: 'episodes.list',
  summary: 'List episodes, newest first',
  permission: 'read',
  input: practiceOptions,
  output: pageOf(episode),
  run: ({ name, limit, cursor, ...times }, call) =>
    call.readAt(times, async (tables, { knownAt }) => {
      const { clearance } = call
      const request = { form: 'episode', name, clearance, knownAt, limit, before: cursor } as const
      const { memories, assessment, next } = await formedPage(call, tables, request)
      const usedBy = await citationsOf(tables, memories)
      const seen = await outlinesInReach(tables, clearance, memories.flatMap(usedBy))
      const items = await present(
        call,
        tables,
        memories.map((memory) => ({ memory })),
        assessment.moment,
      )
      call.record({ memories: idsOf(items) })
      const episodes = items.map(({ text, ...fields }, at): Episode => {
        const memory = memories[at] as Memory
        const result = resultAmong(assessment.inputs.marks.get(memory.id) ?? [], knownAt)
        return {
          ...fields,
          ...courseIn({ text }),
          name: nameOf(fields),
          used: usedBy(memory).filter((id) => seen.has(id)),
          ...(result && { outcome: result.type === 'success' ? 'success' : 'failure' }),
          evaluated: result !== undefined && isEvaluated(result),
        }
      })
      return toPage(episodes, next)
    }),
})
