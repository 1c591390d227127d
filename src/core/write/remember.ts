import * as z from 'zod'
import { AsknownError, ERROR_CODES, orRefusal } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { type MemoryInput, textOrMemoryInput } from '../../model/memory-input.ts'
import { STANDINGS } from '../../model/standing.ts'
import { listOf, validate } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import type { Decision } from './plan.ts'
import { writeDrafts } from './write.ts'

const writeResult = z.object({
  id: z.string(),
  /** A `duplicate` stored nothing, and has the id of the memory that it matched. */
  outcome: z.enum(['stored', 'duplicate']),
  standing: z.enum(STANDINGS),
  /** The kinds of secret that were taken out before it was stored. */
  redacted: z.array(z.string()),
})
export type WriteResult = z.output<typeof writeResult>

const writeRefusal = z.object({
  outcome: z.literal('refused'),
  code: z.enum(ERROR_CODES),
  message: z.string(),
})
export type WriteRefusal = z.output<typeof writeRefusal>

function toResult({ id, result, write }: Decision): WriteResult {
  return { id, ...result, redacted: write.redacted }
}

export const remember = operation({
  name: 'remember',
  permission: 'write',
  input: textOrMemoryInput,
  output: writeResult,
  request: (input: string | MemoryInput) => input,
  async run(draft, call) {
    const [result] = await writeDrafts(call, [draft], {
      accepted: toResult,
      refused: (refusal) => {
        throw refusal
      },
    })
    return result as WriteResult
  },
})

export const rememberAll = operation({
  name: 'rememberAll',
  permission: 'write',
  input: z.strictObject({ inputs: listOf(textOrMemoryInput, LIMITS.batch) }),
  output: z.array(writeResult),
  request: (inputs: readonly (string | MemoryInput)[]) => ({ inputs }),
  run: ({ inputs }, call) =>
    writeDrafts(call, inputs, {
      accepted: toResult,
      refused: ({ code, message }, position) => {
        throw new AsknownError(code, `inputs[${position}]: ${message}`)
      },
    }),
})

export const rememberEach = operation({
  name: 'rememberEach',
  permission: 'write',
  input: z.strictObject({ inputs: listOf(z.unknown(), LIMITS.batch) }),
  output: z.array(z.union([writeResult, writeRefusal])),
  request: (inputs: readonly unknown[]) => ({ inputs }),
  run: ({ inputs }, call) =>
    writeDrafts<WriteResult, WriteRefusal>(
      call,
      inputs.map((input) => orRefusal(() => validate(textOrMemoryInput, input))),
      {
        // A retry stored nothing this time, which is what an importer wants to count.
        accepted: (decision) => ({
          ...toResult(decision),
          outcome: decision.memory ? 'stored' : 'duplicate',
        }),
        refused: ({ code, message }) => ({ outcome: 'refused', code, message }),
      },
    ),
})
