import { rm, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import untildify from 'untildify'
import { isHubName } from '../../../integrations/models/folders.ts'
import { LOCAL_MODELS } from '../../../integrations/models/local-models.ts'
import type { ModelOptions } from '../../../integrations/models/options.ts'
import { examples, oneOf } from '../flags/options.ts'
import { inline, memories, paragraph } from '../output/describe.ts'
import { show, toJson, warn } from '../output/output.ts'
import { choiceFileOf, chosenModels, withKeys } from '../store/model-choice.ts'
import {
  expectLocal,
  expectStoreFolder,
  globalFlags,
  storeAddress,
  withHandles,
} from '../store/session.ts'

interface Flags {
  embedder?: string
  reranker?: string
  url?: string
  api?: 'openai' | 'ollama'
  local?: boolean
}

export function addModels(program: Command): void {
  const models = program
    .command('models')
    .hook('preAction', (command) =>
      expectLocal(command, "A server's models are set up where it runs."),
    )
    .description('Rank by meaning too, with an embedder and a reranker. They are off by default.')
    .addHelpText('after', examples('models install', 'models off'))

  models
    .command('install')
    .description(
      'Download the models and their runtime (about 400 MB), embed the memories, and use the models from now on.',
    )
    .option('--embedder <model>', `a name, a folder or none (default: ${LOCAL_MODELS.embedder})`)
    .option('--reranker <model>', `a name, a folder or none (default: ${LOCAL_MODELS.reranker})`)
    .option('--url <url>', 'the endpoint that serves the embedder; its key is ASKNOWN_EMBEDDER_KEY')
    .option('--api <api>', 'openai or ollama (default: openai)', oneOf(['openai', 'ollama']))
    .option('--local', 'the endpoint keeps texts on this machine, so it may have private ones')
    .addHelpText(
      'after',
      examples(
        'models install',
        'models install --embedder sentence-transformers/all-MiniLM-L6-v2 --reranker none',
        'models install --embedder nomic-embed-text --url http://localhost:11434 --api ollama --local',
      ),
    )
    .action(install)

  models
    .command('off')
    .description('Go back to ranking by words alone. The downloads and the vectors are kept.')
    .addHelpText('after', examples('models off'))
    .action(async (_flags: unknown, command: Command) => {
      await expectStoreFolder(command)
      const file = choiceFileOf(storeAddress(command).location)
      if (file) await rm(file, { force: true })
      show(command, { models: [] }, () => 'Models are off, unless ASKNOWN_MODELS names some.')
    })
}

async function install(flags: Flags, command: Command): Promise<void> {
  const { location } = storeAddress(command)
  const given = globalFlags(command).models
  // A file of options stays the user's own, and may hold a key, so it is not copied.
  const named = given && Object.keys(flags).length === 0 && (await chosenModels(given, location))
  const choice = named || choiceOf(flags, command)
  const file = typeof named === 'object' ? undefined : choiceFileOf(location)
  const models = withKeys(choice)

  const installed = await download(models)
  const { embedPending } = await import('../store/embed-pending.ts')
  const embedded = await withHandles(
    command,
    async (_, store) => {
      if (file) await writeFile(file, `${toJson(choice)}\n`)
      return embedPending(store)
    },
    { models },
  )
  show(command, { ...installed, embedded }, () =>
    paragraph(
      `Ready: ${installed.models.map(inline).join(' and ')}.`,
      embedded > 0 && `Embedded ${memories(embedded)}.`,
      file
        ? 'Commands on this store use them from now on, as does an MCP server once it is restarted.'
        : `To use them, set ASKNOWN_MODELS to ${given || whatNames(choice)}`,
    ),
  )
}

function whatNames(choice: ModelOptions): string {
  return choice === 'local' ? choice : `a file that holds: ${JSON.stringify(choice)}`
}

function choiceOf({ embedder, reranker, url, api, local }: Flags, command: Command): ModelOptions {
  if (url === undefined && (api || local)) command.error('error: --api and --local need --url.')
  if (url !== undefined && embedder === undefined)
    command.error("error: --url needs --embedder, with the endpoint's name for the model.")
  if (embedder === undefined && reranker === undefined) return 'local'
  const choice = {
    embedder:
      url === undefined
        ? onOnnx(embedder ?? LOCAL_MODELS.embedder)
        : { url, model: embedder ?? '', api, local },
    reranker: onOnnx(reranker ?? LOCAL_MODELS.reranker),
  }
  if (!choice.embedder && !choice.reranker)
    command.error('error: that leaves no model. To use none, run: asknown models off')
  return choice
}

/** A folder is noted by its full path, since later commands run elsewhere. */
function onOnnx(model: string): string | undefined {
  if (model.toLowerCase() === 'none') return undefined
  return isHubName(model) || model === '' ? model : resolve(untildify(model))
}

async function download(models: ModelOptions): Promise<{ folder: string; models: string[] }> {
  const { installModels } = await import('../../../integrations/models/install.ts')
  const { Progress } = await import('../output/progress.ts')
  const progress = new Progress('Downloading {model} {bar} {percentage}%, {value} of {total} MB')
  const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6)
  try {
    return await installModels({
      models,
      onProgress: ({ model, bytes, total }) =>
        progress.report(megabytes(bytes), megabytes(total), { model }),
      onRuntime() {
        progress.stop()
        warn('Installing ONNX Runtime with npm.')
      },
    })
  } finally {
    progress.stop()
  }
}
