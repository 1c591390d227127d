import * as z from 'zod'
import { unique } from '../../model/collections.ts'
import { context } from '../../model/facts/condition.ts'
import { filter } from '../../model/filter.ts'
import { type Caller, expectOverseer } from '../../model/identity.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Reach } from '../../model/scope.ts'
import { momentFields, momentOf, time } from '../../model/time.ts'
import { countUpTo, filled, prose } from '../../model/validation.ts'
import { memoriesBehind } from '../facts/fact.ts'
import { operation, withOptions } from '../gate/operation.ts'
import { bundle, fit } from './bundle.ts'
import { loadCorpora } from './corpora.ts'
import { matchingFacts } from './facts.ts'
import { itemsOf } from './items.ts'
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
  /** Decides conditional claims. */
  context: context.default({}),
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
    const reach = reachFor(call.caller, request)
    const found = await call.readAt(request.knownAt, async (tables, now) => {
      const { limit, context } = request
      const query = await readQuery(request.query, request.askedAt ?? now)
      const wanted = {
        query,
        clearance: call.access.clearance({ reach }),
        moment: momentOf(request, now),
        filter: request,
        limit,
        context,
      }
      const { memories, claimants } = (await loadCorpora(tables, wanted)) ?? {}
      const hits = memories ? await search(call, tables, memories, wanted) : []
      return {
        terms: query.terms,
        facts: claimants ? await matchingFacts(call, tables, claimants, wanted) : [],
        items: await itemsOf(call, tables, hits, wanted),
      }
    })
    const fitted = fit(found, request.tokens)
    const shown = fitted.items.flatMap((item) => [item, ...(item.challenges ?? [])])
    call.record({
      memories: unique([...shown.map(({ id }) => id), ...memoriesBehind(fitted.facts)]),
    })
    return { id: call.id, ...fitted, degraded: [] }
  },
})

function reachFor(caller: Caller, { includePrivate, within }: z.output<typeof input>): Reach {
  if (includePrivate || within) expectOverseer(caller, within ? 'within' : 'includePrivate')
  return { scope: caller.scope, within, private: includePrivate }
}
