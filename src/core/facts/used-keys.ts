import * as z from 'zod'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { scope } from '../../model/scope.ts'
import { isoTime, momentFields, toIso } from '../../model/time.ts'
import { identifier } from '../../model/validation.ts'
import { operation } from '../gate/operation.ts'
import { outlinesInReach, shelvesOf } from '../lookup/lookup.ts'
import { isWithheld } from '../lookup/present.ts'
import { assess } from '../lookup/standing-inputs.ts'

const input = z.strictObject({
  ...pageFields,
  knownAt: momentFields.knownAt,
  /** Only results whose subject or key contains this. */
  search: identifier.optional(),
})
export type UsedKeyOptions = z.input<typeof input>

const usedKey = z.object({
  subject: z.string(),
  key: z.string(),
  /** The scope of the memories that make the claims. `fact` counts them for a handle that sees this scope. */
  scope,
  private: z.boolean(),
  /** When the latest claim was recorded. */
  recordedAt: isoTime,
})
export type UsedKey = z.output<typeof usedKey>

export const usedKeys = operation({
  name: 'keys.used',
  summary: 'List the keys on which there are claims',
  permission: 'read',
  input,
  output: pageOf(usedKey),
  run: ({ limit, cursor, knownAt, search }, call) =>
    call.readAt({ knownAt }, async (tables, moment) => {
      const shelves = (await shelvesOf(tables, call.clearance)).map(({ id }) => id)
      const found = await tables.claims.latestOfEachKey(shelves, {
        knownAt: moment.knownAt,
        search,
        before: cursor,
        limit: limit + 1,
      })
      const claims = found.slice(0, limit)
      const ids = claims.map(({ memory }) => memory)
      const readable = await outlinesInReach(tables, call.clearance, ids)
      const assessment = await assess(call, tables, [...readable.values()], moment)
      const items = claims.flatMap(({ subject, key, recordedAt, ...claim }) => {
        const memory = readable.get(claim.memory)
        if (!memory || isWithheld(call, memory, assessment.statusOf(memory))) return []
        const scope = { tenant: call.caller.tenant, ...memory.scope }
        return { subject, key, scope, private: memory.private, recordedAt: toIso(recordedAt) }
      })
      return toPage(items, found.length > limit ? claims.at(-1)?.seq : undefined)
    }),
})
