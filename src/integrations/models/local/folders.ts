import { hash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import untildify from 'untildify'
import { cacheFolder } from '../../machine/cache.ts'

/** The files that may hold a model's weights, the best first. */
export const WEIGHT_FILES = ['model.safetensors', 'model.onnx', 'onnx/model.onnx'] as const

/** The files of a prepared model, which is converted once so that a process reads only the parts that a text needs. */
export const PREPARED = {
  manifest: 'model.json',
  tables: 'tokenizer.jsonl',
  weights: 'weights.bin',
}

/** Where downloaded models are kept. */
export function modelsFolder(given?: string): string {
  return resolve(untildify(given ?? cacheFolder('models')))
}

/** `owner/model` is a name on the hub. Anything else is a folder, such as `./models/mine`. */
export function isHubName(model: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(model)
}

export function ownFolder(model: string): string {
  return resolve(untildify(model))
}

/**
 * Where a model's prepared files go. A user's own model folder is never written to, and is prepared
 * again when its weights change.
 */
export function preparedFolder(model: string, home: string): string {
  if (isHubName(model)) return join(home, `${model.replace('/', '--')}.prepared`)
  const stamps = WEIGHT_FILES.map((file) => {
    const found = statSync(join(ownFolder(model), file), { throwIfNoEntry: false })
    return [found?.size, found?.mtimeMs]
  })
  return join(home, `${hash('sha256', JSON.stringify([ownFolder(model), stamps]))}.prepared`)
}

export function isPrepared(model: string, home: string): boolean {
  return existsSync(preparedFolder(model, home))
}
