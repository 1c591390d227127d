import { writeFile } from 'node:fs/promises'
import type { Command } from 'commander'
import type { ModelOptions } from '../../../integrations/models/options.ts'
import { toJson } from '../output/output.ts'
import { withKeys } from './model-choice.ts'
import { withHandles } from './session.ts'

/** Downloads the models, saves the choice in `file` for later commands, and embeds the memories. */
export async function installChoice(
  command: Command,
  choice: ModelOptions,
  file: string | undefined,
): Promise<{ folder: string; models: string[]; embedded: number }> {
  const models = withKeys(choice)
  const installed = await download(models)
  const { embedPending } = await import('./embed-pending.ts')
  const embedded = await withHandles(
    command,
    async (_, store) => {
      if (file) await writeFile(file, `${toJson(choice)}\n`)
      return embedPending(store)
    },
    { models },
  )
  return { ...installed, embedded }
}

async function download(models: ModelOptions): Promise<{ folder: string; models: string[] }> {
  const { installModels } = await import('../../../integrations/models/install.ts')
  const { ProgressBar } = await import('../output/progress.ts')
  const progress = new ProgressBar('Downloading {model} {bar} {percentage}%, {value} of {total} MB')
  const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6)
  try {
    return await installModels({
      models,
      onProgress: ({ model, bytes, total }) =>
        progress.report(megabytes(bytes), megabytes(total), { model }),
    })
  } finally {
    progress.stop()
  }
}
