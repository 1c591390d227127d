import { rm } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import untildify from 'untildify'
import { PRESETS } from '../../../integrations/models/known-models.ts'
import { isHubName } from '../../../integrations/models/local/folders.ts'
import type { ModelOptions } from '../../../integrations/models/options.ts'
import { examples, oneOf } from '../flags/options.ts'
import { inline, memories, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { installChoice } from '../store/install-choice.ts'
import { choiceFileOf, chosenModels } from '../store/model-choice.ts'
import { expectLocal, expectStoreFolder, globalFlags, storeAddress } from '../store/session.ts'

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
    .description('Rank by meaning too, with an embedder. It is off by default.')
    .addHelpText('after', examples('models install', 'models off'))

  models
    .command('install')
    .description(
      `Download an embedder (${PRESETS.local.megabytes} MB for English; ${PRESETS.multilingual.megabytes} MB with --models multilingual), embed the memories, and use it from now on.`,
    )
    .option('--embedder <model>', `a name, a folder or none (default: ${PRESETS.local.embedder})`)
    .option('--reranker <model>', 'a name or a folder (default: none)')
    .option('--url <url>', 'the endpoint that serves the embedder; its key is ASKNOWN_EMBEDDER_KEY')
    .option('--api <api>', 'openai or ollama (default: openai)', oneOf(['openai', 'ollama']))
    .option(
      '--local',
      'the endpoint keeps texts on this machine, so it may be sent private memories',
    )
    .addHelpText(
      'after',
      examples(
        'models install',
        'models install --models multilingual',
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
  // A user's options file may contain an API key, so it is not copied into the store's folder.
  const named = given && Object.keys(flags).length === 0 && (await chosenModels(given, location))
  const choice = named || choiceOf(flags, command)
  const file = typeof named === 'object' ? undefined : choiceFileOf(location)
  const { embedded, ...installed } = await installChoice(command, choice, file)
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
  return typeof choice === 'string' ? choice : `a file that contains: ${JSON.stringify(choice)}`
}

function choiceOf({ embedder, reranker, url, api, local }: Flags, command: Command): ModelOptions {
  if (url === undefined && (api || local)) command.error('error: --api and --local need --url.')
  if (url !== undefined && embedder === undefined)
    command.error("error: --url needs --embedder, with the endpoint's name for the model.")
  if (embedder === undefined && reranker === undefined) return 'local'
  const choice = {
    embedder:
      url === undefined
        ? inProcess(embedder ?? PRESETS.local.embedder)
        : { url, model: embedder ?? '', api, local },
    reranker: inProcess(reranker ?? 'none'),
  }
  if (!choice.embedder && !choice.reranker)
    command.error('error: that leaves no model. To use none, run: asknown models off')
  return choice
}

/** A folder is saved as an absolute path, since later commands run in other directories. */
function inProcess(model: string): string | undefined {
  if (model.toLowerCase() === 'none') return undefined
  return isHubName(model) || model === '' ? model : resolve(untildify(model))
}
