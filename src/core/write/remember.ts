import * as z from 'zod'
import { AsknownError, ERROR_CODES, orRefusal } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Draft, statedInput, textOr } from '../../model/memory/memory-input.ts'
import { mapPaced } from '../../model/pace.ts'
import { listOf, validate } from '../../model/validation.ts'
import { anchorsLeftOf } from '../anchors/revalidate.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { type WriteResult, writeResult } from './results.ts'
import { draftsOf } from './succession.ts'
import type { Answers } from './write.ts'
import { ALL_OR_NOTHING, writing } from './write.ts'

const textOrMemoryInput = textOr(statedInput)

const writeRefusal = z.object({
  outcome: z.literal('refused'),
  code: z.enum(ERROR_CODES),
  message: z.string(),
})
export type WriteRefusal = z.output<typeof writeRefusal>

async function writeDrafts<T>(
  call: Call,
  drafts: readonly (Draft | AsknownError)[],
  answers: Answers<T>,
): Promise<T[]> {
  return call.submit(await writing(call, drafts, answers))
}

export const remember = operation({
  name: 'remember',
  summary: 'Save a memory',
  permission: 'write',
  input: textOrMemoryInput,
  output: writeResult,
  names: ({ replaces }) => (replaces ? [replaces] : []),
  async run(input, call) {
    const [draft] = (await draftsOf(call, [input])) as [Draft]
    // A successor with no anchors could never go stale.
    const old = draft.anchors.length === 0 && call.caller.checkout && draft.replaces
    const anchors = old ? await anchorsLeftOf(call, old) : draft.anchors
    const [result] = await writeDrafts(call, [{ ...draft, anchors }], ALL_OR_NOTHING)
    return result as WriteResult
  },
})

export const rememberAll = operation({
  name: 'rememberAll',
  summary: 'Save many memories, all or none',
  args: ['inputs'],
  permission: 'write',
  input: z.strictObject({ inputs: listOf(textOrMemoryInput, LIMITS.batch) }),
  longList: 'inputs',
  output: z.array(writeResult),
  run: async ({ inputs }, call) =>
    writeDrafts(call, await draftsOf(call, inputs), {
      accepted: (result) => result,
      refused: ({ code, message }, position) => {
        throw new AsknownError(code, `inputs[${position}]: ${message}`)
      },
    }),
})

export const rememberEach = operation({
  name: 'rememberEach',
  summary: 'Save many memories, and report each that is refused',
  args: ['inputs'],
  permission: 'write',
  input: z.strictObject({ inputs: listOf(z.unknown(), LIMITS.batch) }),
  output: z.array(z.union([writeResult, writeRefusal])),
  run: async ({ inputs }, call) =>
    writeDrafts<WriteResult | WriteRefusal>(
      call,
      await draftsOf(
        call,
        await mapPaced(inputs, (input) => orRefusal(() => validate(textOrMemoryInput, input))),
      ),
      {
        // A retry stored nothing this time, which is what an importer wants to count.
        accepted: (result, isRetry) => (isRetry ? { ...result, outcome: 'duplicate' } : result),
        refused: ({ code, message }) => ({ outcome: 'refused', code, message }),
      },
    ),
})
