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
 * Fills in the inputs' defaults. A replacement inherits the scope, kind, importance and tags of the memory that it
 * replaces, unless given others, so that the old memory's readers get the new one.
 */
export async function draftsOf<Refusal extends AsknownError = never>(
  call: Call,
  inputs: readonly (Stated | Refusal)[],
): Promise<(Draft | Refusal)[]> {
  const ids = inputs.flatMap((input) =>
    input instanceof AsknownError ? [] : (input.replaces ?? []),
  )
  // A memory is never edited, so this needs no lock. The commit checks that it still exists.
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
  // An owner can reach narrower scopes. Its replacement must not widen a memory from there to the owner's whole scope,
  // unless `across` asks to go beyond that scope too.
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
