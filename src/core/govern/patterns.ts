import * as z from 'zod'
import { AsknownError, messageOf } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import {
  compilePattern,
  type SecretPattern,
  secretKind,
  secretPattern,
} from '../../model/secrets/pattern.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'

const output = z.object({ items: z.array(secretPattern) })
export type SecretPatterns = z.output<typeof output>

export const listPatterns = operation({
  name: 'patterns.list',
  summary: 'List the patterns of secrets',
  args: [],
  permission: 'administer',
  input: z.strictObject({}),
  output,
  run: (_, call) => call.read(async ({ state }) => ({ items: state.secretPatterns })),
})

export const addPattern = operation({
  name: 'patterns.add',
  summary: 'Redact the matches of a pattern from later writes',
  args: ['kind', 'pattern'],
  permission: 'administer',
  input: secretPattern.superRefine((given, context) => {
    try {
      compilePattern(given)
    } catch (error) {
      context.addIssue({ code: 'custom', path: ['pattern'], message: messageOf(error) })
    }
  }),
  output,
  run: (added, call) =>
    change(call, (patterns) => {
      const others = patterns.filter(({ kind }) => kind !== added.kind)
      if (others.length < LIMITS.secretPatterns) return [...others, added]
      throw new AsknownError(
        'TOO_LARGE',
        `There are ${others.length} patterns already. Remove one.`,
      )
    }),
})

export const removePattern = operation({
  name: 'patterns.remove',
  summary: 'Remove a pattern',
  args: ['kind'],
  permission: 'administer',
  input: z.strictObject({ kind: secretKind }),
  output,
  run: (removed, call) =>
    change(call, (patterns) => {
      const others = patterns.filter(({ kind }) => kind !== removed.kind)
      if (others.length < patterns.length) return others
      throw new AsknownError(
        'NOT_FOUND',
        'kind: there is no pattern of this kind. List the patterns to see their kinds.',
      )
    }),
})

function change(
  call: Call,
  edit: (patterns: SecretPattern[]) => SecretPattern[],
): Promise<SecretPatterns> {
  return call.commit(async ({ state }) => {
    state.secretPatterns = edit(state.secretPatterns)
    return { items: state.secretPatterns }
  })
}
