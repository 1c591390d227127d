import type { Handle } from '../../../core/handle/handle.ts'
import { labelOf } from '../../../integrations/import/label.ts'

/** Resolves a `--ref` filter: the label of the imported file at that path, if there is one, or else the value as typed. */
export async function refMeant(memory: Handle, typed?: string): Promise<string | undefined> {
  if (!typed) return typed
  const { local, anywhere } = labelOf(typed)
  for (const ref of local ? [local.path, anywhere] : [anywhere])
    if ((await memory.list({ ref, limit: 1 })).items.length > 0) return ref
  return typed
}
