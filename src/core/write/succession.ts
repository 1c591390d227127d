import type * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { DEFAULT_IMPORTANCE, type Memory, tagsOf } from '../../model/memory/memory.ts'
import type { Draft, statedInput } from '../../model/memory/memory-input.ts'
import { mapPaced } from '../../model/pace.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Call } from '../gate/call.ts'
import { lookUp } from '../lookup/lookup.ts'

type Stated = z.output<typeof statedInput>

/**
 * The inputs with their defaults. A replacement has the scope, kind, importance and tags of the memory
 * that it replaces, unless it is given others, so that whoever had the one gets the other.
 */
export async function draftsOf<Refusal extends AsknownError = never>(
  call: Call,
  inputs: readonly (Stated | Refusal)[],
): Promise<(Draft | Refusal)[]> {
  const ids = inputs.flatMap((input) =>
    input instanceof AsknownError ? [] : (input.replaces ?? []),
  )
  // A memory is never edited, so this needs no lock. The commit refuses one that is not there.
  const found = ids.length > 0 ? await call.read((tables) => lookUp(call, tables, ids)) : undefined
  return mapPaced(inputs, (input) => {
    if (input instanceof AsknownError) return input
    const { kind = 'note', importance = DEFAULT_IMPORTANCE, tags = [], across = [] } = input
    const draft = Object.assign({}, input, { kind, importance, tags, across })
    const old = found?.live.get(input.replaces ?? '')?.memory
    return old ? { ...draft, inherited: inheritance(input, old, call.caller.scope) } : draft
  })
}

function inheritance(input: Stated, old: Memory, own: LocalScope): Draft['inherited'] {
  // An owner reaches into narrower scopes, and must not bring what is there to all of its own,
  // unless it asks to go beyond that too.
  const leavesOwn = input.across?.some((field) => own[field] !== undefined)
  const from = leavesOwn ? own : { ...own, ...old.scope }
  return {
    kind: input.kind ?? old.kind,
    importance: input.importance ?? old.importance,
    tags: input.tags ?? tagsOf(old),
    scope: input.across ? from : old.scope,
    claims: input.claims.map((claim) => ({
      ...claim,
      subject: claim.subject ?? defaultSubject(from),
    })),
  }
}
