import { AsknownError } from '../../model/errors.ts'
import type { Citation } from '../../storage/memory/citations.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { expectLive, lookUp } from '../lookup/lookup.ts'
import { expectChangeable } from '../marks/authority.ts'
import { type ChangeResult, resultFor } from '../marks/outcome.ts'

/** Ends an inferred citation, so that no denial, undo or erasure follows it. The memory keeps its origin. */
export async function cutCitation(
  call: Call,
  tables: Tables,
  { citing, cited }: Citation,
): Promise<ChangeResult> {
  if (!call.caller.oversees)
    throw new AsknownError('FORBIDDEN', 'Only an owner may cut an inferred citation. Ask an owner.')
  const lookup = await lookUp(call, tables, [citing, cited])
  const { memory } = expectLive(lookup, citing, call.now)
  expectLive(lookup, cited, call.now)
  expectChangeable(call.access, memory)
  const made = (await tables.citations.find('citing', [citing])).find((one) => one.cited === cited)
  if (!made?.inferred) {
    const cause = made
      ? `The writer of ${citing} stated that citation, and only an inferred one can be cut.`
      : `Memory ${citing} has no inferred citation of ${cited}.`
    throw new AsknownError('NOT_FOUND', `${cause} Call "why" to list a memory's citations.`)
  }
  await tables.citations.cut(made, call.now)
  call.record({ memories: [citing, cited], how: 'repeats' })
  return resultFor(call, tables, memory)
}
