import type { FactOptions } from '../core/facts/fact.ts'
import type { Handle } from '../core/handle/handle.ts'
import type { Fact } from '../model/facts/fact.ts'

/**
 * Looks up an unknown fact under the subject `tenant`. Claims saved for all projects have that
 * subject, and are easily missed.
 */
export async function widerFact(
  memory: Handle,
  { key, subject, status }: Fact,
  options: FactOptions,
): Promise<Fact | undefined> {
  if (status !== 'unknown' || subject === 'tenant' || options.subject !== undefined)
    return undefined
  const wider = await memory.fact(key, { ...options, subject: 'tenant' })
  return wider.status === 'unknown' ? undefined : wider
}

export const NEVER_KNOWN =
  'It has never been known. What was saved for no user or project has the subject "tenant".'
