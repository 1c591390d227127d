import type { Handle } from '../core/handle/handle.ts'
import type { Relative } from '../core/lookup/relatives.ts'
import type { WriteResult } from '../core/write/results.ts'
import { AsknownError } from '../model/errors.ts'
import { stands } from '../model/standing/standing.ts'

/** The earlier memories that a new one may make untrue. The new memory is already saved, so a failure here is ignored. */
export async function nearestTo(
  memory: Pick<Handle, 'compare'>,
  { id, outcome, standing }: WriteResult,
): Promise<Relative[]> {
  if (outcome !== 'stored' || !stands(standing)) return []
  try {
    return (await memory.compare(id)).nearest
  } catch (error) {
    if (error instanceof AsknownError) return []
    throw error
  }
}
