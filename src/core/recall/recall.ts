import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { filter } from '../../model/filter.ts'
import type { Caller } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import { toItem } from '../../model/memory.ts'
import type { Reach } from '../../model/scope.ts'
import { momentFields, momentOf, time } from '../../model/time.ts'
import { countUpTo, filled, prose } from '../../model/validation.ts'
import { operation, withOptions } from '../gate/operation.ts'
import { bundle, fit } from './bundle.ts'
import { readQuery } from './query.ts'
import { search } from './search.ts'

const input = z.strictObject({
  query: filled(prose(LIMITS.queryBytes)),
  /** Default 10, at most 200. */
  limit: countUpTo(LIMITS.recallItems).default(10),
  /** The most that `Bundle.text` may cost. Default 2,000, at most 200,000. */
  tokens: countUpTo(LIMITS.recallTokens).default(2000),
  ...momentFields,
  /** What "last week" in the query counts from. Default: now. */
  askedAt: time.optional(),
  ...filter.shape,
  /** Owners: also search private memories. */
  includePrivate: z.boolean().default(false),
  /** Owners: also search every memory within the scope, such as those of all projects. */
  within: z.boolean().default(false),
})
export type RecallOptions = Omit<z.input<typeof input>, 'query'>

export const recall = operation({
  name: 'recall',
  permission: 'read',
  input,
  output: bundle,
  request: (query: string, options?: RecallOptions) => withOptions({ query }, options),
  async run(request, call) {
    const { caller } = call
    const reach = reachFor(caller, request)
    const { query, ranked } = await call.readAt(request.knownAt, async (tables, now) => {
      const query = await readQuery(request.query, request.askedAt ?? now)
      const moment = momentOf(request, now)
      const found = await search(tables, {
        query,
        reach,
        moment,
        filter: request,
        limit: request.limit,
      })
      const stored = await tables.memories.bySeqs(found.map(({ seq }) => seq))
      const ranked = stored.map(({ memory }, place) => ({
        ...toItem(memory, caller.tenant, moment),
        score: found[place]?.score ?? 0,
        excerpted: false,
      }))
      return { query, ranked }
    })
    const fitted = fit(ranked, request.tokens, query.terms)
    call.record({ memories: fitted.items.map(({ id }) => id) })
    return { id: call.id, facts: [], ...fitted, degraded: [] }
  },
})

function reachFor(caller: Caller, { includePrivate, within }: z.output<typeof input>): Reach {
  if ((includePrivate || within) && !caller.oversees) {
    const option = within ? 'within' : 'includePrivate'
    throw new AsknownError('FORBIDDEN', `${option}: only an owner may set it. Recall without it.`)
  }
  return { scope: caller.scope, within, private: includePrivate }
}
