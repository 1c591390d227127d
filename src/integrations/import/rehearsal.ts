import type { WriteRefusal } from '../../core/write/remember.ts'
import type { WriteResult } from '../../core/write/results.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import type { Scope } from '../../model/scope.ts'
import { screen } from '../../model/screening/screen.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { redactor } from '../../model/secrets/redaction.ts'
import type { Item } from '../../model/standing/item.ts'
import { stands, waits } from '../../model/standing/standing.ts'
import { validate } from '../../model/validation.ts'
import { type ImportTarget, likenessOf, memoriesIn } from './target.ts'

type Said = Pick<Item, 'text' | 'kind' | 'thread'>

/** For each text in a scope, how many memories have it, and whether any of them is in effect or pending. */
type Holdings = Map<string, { count: number; isLive: boolean }>

const sayingOf = ({ text, kind, thread }: Said): string => likenessOf(text, `${kind} ${thread}`)

/** A read-only target for dry runs. It predicts the store's result for each write. */
export function rehearsal(
  real: ImportTarget,
  scope: Scope,
  patterns: readonly SecretPattern[],
): ImportTarget {
  const redact = redactor(patterns)
  let holdings: Holdings | undefined
  let count = 0

  function rehearse(input: unknown, held: Holdings): WriteResult | WriteRefusal {
    const given = orRefusal(() => validate(memoryInput, input))
    if (given instanceof AsknownError)
      return { outcome: 'refused', code: given.code, message: given.message }
    const { draft, redacted } = redact(given)
    const saying = sayingOf(draft)
    const same = held.get(saying)
    const isKnown = draft.kind === 'turn' ? same && same.count-- > 0 : same?.isLive
    const isRetry = draft.kind !== 'turn' && same && draft.idempotencyKey !== undefined
    if (draft.kind !== 'turn') held.set(saying, { count: 1, isLive: true })
    return {
      id: `rehearsed-${++count}`,
      outcome: (isKnown || isRetry) && draft.replaces === undefined ? 'duplicate' : 'stored',
      standing: screen(draft, draft.origin ?? 'user') ? 'quarantined' : 'current',
      redacted,
      conflicts: [],
    }
  }

  return {
    list: real.list,
    async rememberEach(inputs) {
      holdings ??= await holdingsOf(real, scope)
      const held = holdings
      return inputs.map((input) => rehearse(input, held))
    },
    retract: async () => undefined,
    relate: async () => undefined,
  }
}

async function holdingsOf(target: ImportTarget, scope: Scope): Promise<Holdings> {
  const holdings: Holdings = new Map()
  for await (const item of memoriesIn(target, scope)) {
    const saying = sayingOf(item)
    const { count = 0, isLive = false } = holdings.get(saying) ?? {}
    const { standing } = item
    holdings.set(saying, {
      count: count + 1,
      isLive: isLive || stands(standing) || waits(standing),
    })
  }
  return holdings
}
