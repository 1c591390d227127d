import type { ModelSet } from '../../../core/models/model.ts'
import { validate } from '../../../model/validation.ts'
import { chosenModels } from '../store/model-choice.ts'

/** The embedder's timeout in milliseconds. It leaves a hook time to fall back to keyword search. */
const TIMEOUT = 1000

/** The store's embedder, if it is ready. A hook downloads nothing, and has no time for the other models. */
export async function modelsForHook(
  flag: string | undefined,
  location: string,
): Promise<ModelSet | undefined> {
  const chosen = await chosenModels(flag, location)
  if (!chosen) return undefined
  const { localModelOf, modelOptions } = await import('../../../integrations/models/options.ts')
  const { isPrepared, modelsFolder } = await import('../../../integrations/models/local/folders.ts')
  const { embedderOf } = await import('../../../integrations/models/embedder.ts')
  const { embedder, folder, timeout, budget } = validate(modelOptions, chosen)
  const [name, home] = [localModelOf(embedder), modelsFolder(folder)]
  if (!embedder || (name && !isPrepared(name, home))) return undefined
  return { embedder: embedderOf(embedder, home), timeout: Math.min(timeout, TIMEOUT), budget }
}
