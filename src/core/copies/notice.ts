import * as z from 'zod'
import { FINGERPRINT, fingerprintOf, LONGEST_FINGERPRINT } from '../../model/copies/fingerprint.ts'
import { LIMITS } from '../../model/limits.ts'
import { listOf } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import { noteOutside } from './seen.ts'

const text = z.union([
  z.string(),
  /** What a client sends in place of a text. */
  z.strictObject({ fingerprint: z.string().max(LONGEST_FINGERPRINT).regex(FINGERPRINT) }),
])

export type OutsideText = z.input<typeof text>

export const notice = operation({
  name: 'notice',
  summary:
    'Say that the agent is reading texts from outside, so that its copies of them are external',
  args: ['texts'],
  // `read` is enough: it stores no memory, and can only weaken the origin of the caller's writes.
  permission: 'read',
  input: z.strictObject({ texts: listOf(text, LIMITS.noticed) }),
  output: z.object({ noticed: z.int() }),
  async run({ texts }, call) {
    const fingerprints = texts.map((one) =>
      typeof one === 'string' ? fingerprintOf(one) : one.fingerprint,
    )
    await noteOutside(call, fingerprints)
    return { noticed: texts.length }
  },
})
