import * as z from 'zod'
import { AsknownError } from '../../../model/errors.ts'
import { memoryId } from '../../../model/ids.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type Draft, memoryInput } from '../../../model/memory/memory-input.ts'
import { scopesSeenFrom } from '../../../model/scope.ts'
import { redactText, storedForms } from '../../../model/secrets/redaction.ts'
import { isoTime, toIso } from '../../../model/time.ts'
import { listOf } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { lastErasure } from '../../gate/delivery.ts'
import { operation } from '../../gate/operation.ts'
import { tombstonesInReach } from '../../lookup/lookup.ts'

const input = z.strictObject({
  /** The memories to ask about. */
  ids: listOf(memoryId, LIMITS.batch).default([]),
  /** The texts to ask about, each with its thread if it is a turn. Requires write permission. */
  texts: listOf(memoryInput.pick({ text: true, thread: true }), LIMITS.batch).optional(),
})
export type ErasuresOptions = z.input<typeof input>

const output = z.object({
  /** Now, by the store's clock. */
  at: isoTime,
  /** When the handle's scope, or an enclosing one, was last erased as a whole. */
  scopeErasedAt: isoTime.optional(),
  /** Those of the given memories that are erased. */
  ids: z.array(z.string()),
  /** The positions of the given texts that were erased from the handle's scope, or an enclosing one. */
  texts: z.array(z.int()).optional(),
})
export type Erasures = z.output<typeof output>

export const erasures = operation({
  name: 'erasures',
  summary: 'Find out what has been erased',
  permission: 'read',
  input,
  output,
  run: ({ ids, texts }, call) =>
    call.read(async (tables) => {
      const hashed = call.keys.hashScope(call.caller.tenant, call.caller.scope)
      const last = lastErasure(await tables.erasedScopes.timesOver(hashed), tables, call.present)
      return {
        at: toIso(call.present.clock),
        ...(last !== undefined && { scopeErasedAt: toIso(last) }),
        ids: (await tombstonesInReach(call, tables, ids)).map(({ id }) => id),
        ...(texts && { texts: await erasedAmong(call, tables, texts) }),
      }
    }),
})

/** Only for writers, who could learn the same from a refused write. Other callers must not be able to test a guess. */
async function erasedAmong(
  call: Call,
  tables: Tables,
  texts: readonly Pick<Draft, 'text' | 'thread'>[],
): Promise<number[]> {
  const { caller, keys } = call
  if (!caller.permissions.includes('write') && !call.access.hasGrant('write'))
    throw new AsknownError('FORBIDDEN', `texts: the role ${caller.role} may ask only about ids.`)
  const { secretPatterns } = tables.state
  const digests = texts.map(({ text, thread }) => {
    const threads =
      thread === undefined ? [thread] : [undefined, redactText(thread, secretPatterns)]
    return storedForms(text, secretPatterns).flatMap((form) =>
      scopesSeenFrom(caller.scope).flatMap((scope) =>
        threads.map((within) => keys.text(caller.tenant, scope, form, within)),
      ),
    )
  })
  const found = (await tables.tombstones.byDigests(digests.flat())).map(({ id }) => id)
  const erased = new Set((await tombstonesInReach(call, tables, found)).map(({ digest }) => digest))
  return digests.flatMap((own, at) => (own.some((digest) => erased.has(digest)) ? at : []))
}
