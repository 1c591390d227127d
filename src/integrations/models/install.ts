import * as z from 'zod'
import { embed, rerank } from '../../core/models/answers.ts'
import { aFunction, validate } from '../../model/validation.ts'
import type { Fetching } from './local/prepare.ts'
import { localModelOf, type ModelChoice, modelOptions } from './options.ts'

const installOptions = z.strictObject({
  /** As for `open`. Default: `'local'`. */
  models: modelOptions.prefault('local'),
  /** Called as the bytes of each model's weights arrive. */
  onProgress: aFunction<Fetching['onProgress']>().optional(),
})
export type InstallOptions = z.input<typeof installOptions>

/** The timeout for a model's test run. */
const TRIAL = { milliseconds: 120_000 }

/**
 * Downloads and prepares the models, and tests each once. Run it while building an image, so that no
 * process downloads anything later.
 *
 * @example
 * await installModels({ models: 'local' })
 */
export async function installModels(
  options: InstallOptions = {},
): Promise<{ folder: string; models: string[] }> {
  const { models, onProgress } = validate(installOptions, options)
  const [{ prepare }, { modelsFolder }, { unusable }] = await Promise.all([
    import('./local/prepare.ts'),
    import('./local/folders.ts'),
    import('./local/local-model.ts'),
  ])
  const folder = modelsFolder(models.folder)
  for (const model of [models.embedder, models.reranker].flatMap(
    (choice) => localModelOf(choice) ?? [],
  )) {
    await prepare(model, folder, { onProgress }).catch((error: unknown) => {
      throw unusable(model, error)
    })
  }
  return { folder, models: await tryEach(models) }
}

async function tryEach(choice: ModelChoice): Promise<string[]> {
  const { embedder, reranker } = (await import('./model-set.ts')).modelSetOf(choice)
  try {
    if (embedder) await embed(embedder, ['a trial'], 'query', TRIAL)
    if (reranker) await rerank(reranker, 'a trial', ['a text'], TRIAL)
    return [embedder, reranker].flatMap((model) => model?.name ?? [])
  } finally {
    for (const model of [embedder, reranker]) await model?.close?.()
  }
}
