import { existsSync } from 'node:fs'
import { join } from 'node:path'
import untildify from 'untildify'
import { presetNamed } from '../../../integrations/models/known-models.ts'
import type { ModelOptions } from '../../../integrations/models/options.ts'
import { AsknownError } from '../../../model/errors.ts'
import { jsonIn } from '../input/files.ts'
import { folderOfStore } from './store-folder.ts'

/** Where `models install` saves its choice. Undefined for PostgreSQL or a server, which have no store folder. */
export function choiceFileOf(location: string): string | undefined {
  const folder = folderOfStore(location)
  return folder && join(folder, 'models.json')
}

/** `flag` is a preset, `off` or a file of options. Without it, the store's own file decides. */
export async function chosenModels(
  flag: string | undefined,
  location: string,
): Promise<ModelOptions | undefined> {
  const word = flag?.toLowerCase()
  if (word === 'off') return undefined
  const preset = presetNamed(word)
  if (preset) return preset
  const file = flag ? untildify(flag) : choiceFileOf(location)
  if (!file || !existsSync(file)) {
    if (!flag) return undefined
    const cause = `--models must be local, multilingual, off or a JSON file, and there is no file ${flag}.`
    throw new AsknownError('INVALID_INPUT', cause)
  }
  return withKeys(await jsonIn(file, 'Correct it, or give --models local or --models off.'))
}

/** An endpoint's key comes from the environment, so that it is in no argument and no file. */
const KEY_VARIABLES = {
  embedder: 'ASKNOWN_EMBEDDER_KEY',
  reranker: 'ASKNOWN_RERANKER_KEY',
  extractor: 'ASKNOWN_EXTRACTOR_KEY',
  narrator: 'ASKNOWN_NARRATOR_KEY',
} as const

export function withKeys(models: ModelOptions): ModelOptions {
  if (typeof models !== 'object' || models === null) return models
  const keyed = endpointsOf(models).flatMap(([role, variable]) => {
    const apiKey = process.env[variable]
    return apiKey ? [[role, { apiKey, ...Object(models[role]) }]] : []
  })
  return { ...models, ...Object.fromEntries(keyed) }
}

/** The names of the API key variables that these models need. */
export function keyVariablesOf(models: ModelOptions | undefined): string[] {
  return endpointsOf(models).map(([, variable]) => variable)
}

function endpointsOf(models: ModelOptions | undefined): [keyof typeof KEY_VARIABLES, string][] {
  const roles = Object.entries(KEY_VARIABLES) as [keyof typeof KEY_VARIABLES, string][]
  return roles.filter(([role]) => Object.hasOwn(Object(Object(models)[role]), 'url'))
}
