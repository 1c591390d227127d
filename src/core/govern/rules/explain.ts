import * as z from 'zod'
import { callerOf, identity, narrow, reachOf } from '../../../model/identity.ts'
import { memoryId } from '../../../model/ids.ts'
import { KINDS } from '../../../model/memory/memory.ts'
import { tags } from '../../../model/memory/memory-input.ts'
import { ORIGINS } from '../../../model/origin.ts'
import { Access } from '../../../model/rules/access.ts'
import { DECIDERS, decide } from '../../../model/rules/explanation.ts'
import { ACTIONS } from '../../../model/rules/rule.ts'
import type { RuleTarget } from '../../../model/rules/selector.ts'
import { reaches, scope } from '../../../model/scope.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { derivedFrom } from '../../lookup/admitted.ts'
import { notFound } from '../../lookup/lookup.ts'
import { statusOf } from '../../writers/writers.ts'

const input = z
  .strictObject({
    /** Who would ask. Its scope defaults to the handle's, and can only narrow that. */
    identity: identity.omit({ timeZone: true }),
    action: z.enum(ACTIONS),
    /** A stored memory. */
    id: memoryId.optional(),
    /** Or a hypothetical memory. Default: a plain note by the asker, in the asker's scope. */
    memory: z
      .strictObject({
        kind: z.enum(KINDS).optional(),
        tags: tags.optional(),
        origin: z.enum(ORIGINS).optional(),
        private: z.boolean().optional(),
        scope: scope.exactOptional(),
      })
      .optional(),
  })
  .refine(({ id, memory }) => !id || !memory, 'give either id or memory, and not both')
export type ExplainOptions = z.input<typeof input>

const explanation = z.object({
  allowed: z.boolean(),
  /** `default` means that nothing grants the request. */
  decidedBy: z.enum(DECIDERS),
  rule: z.object({ id: z.string(), type: z.string(), name: z.string().optional() }).optional(),
  reason: z.string(),
})
export type Explanation = z.output<typeof explanation>

const BLOCKED: Explanation = {
  allowed: false,
  decidedBy: 'trust',
  reason: 'The actor is blocked from writing here.',
}

export const explain = operation({
  name: 'policy.explain',
  summary: 'Say whether a request would be allowed, and why',
  permission: 'audit',
  input,
  output: explanation,
  names: ({ id }) => (id ? [id] : []),
  run: ({ identity, action, id, memory = {} }, call) =>
    call.read(async (tables) => {
      const now = call.present.clock
      const own = narrow(call.caller, identity.scope ?? {}, 'identity.scope')
      const asker = callerOf({ ...identity, scope: { ...own, tenant: call.caller.tenant } })
      const target: RuleTarget = id
        ? await stored(call, tables, id)
        : {
            kind: memory.kind ?? 'note',
            tags: memory.tags ?? [],
            origin: memory.origin ?? asker.origins[0] ?? 'external',
            private: memory.private ?? false,
            scope: memory.scope ? narrow(call.caller, memory.scope, 'memory.scope') : own,
          }
      const access = new Access(asker, call.access.rulebook, now)
      const denials = access.denials('read')
      const derived = await derivedFrom(tables, id ? [id] : [], (one) =>
        access.firstOn(denials, one),
      )
      const { rule, ...decision } = decide(access, action, target, derived.get(id ?? ''))
      const status = decision.allowed && action === 'write' && (await statusOf(tables, asker, now))
      if (status === 'blocked') return BLOCKED
      if (status === 'probation')
        decision.reason += ' The actor is on probation, so it will wait for review.'
      if (!rule) return decision
      const name = rule.type === 'restriction' ? {} : { name: rule.name }
      return { ...decision, rule: { id: rule.id, type: rule.type, ...name } }
    }),
})

/** Also finds a memory that a rule hides from the caller. That is safe, because no text is returned. */
async function stored({ caller }: Call, { memories }: Tables, id: string): Promise<RuleTarget> {
  const [memory] = await memories.outlines('id', [id])
  if (memory && reaches({ ...reachOf(caller), within: true }, memory)) return memory
  throw notFound(id)
}
