import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { transformerConfig } from '../transformer/configs.ts'
import { readOnnxWeights } from '../transformer/onnx-weights.ts'
import { readSafetensors } from '../transformer/safetensors.ts'
import { packWeights, UnknownModel } from '../transformer/weights.ts'
import {
  isHubName,
  isPrepared,
  ownFolder,
  PREPARED,
  preparedFolder,
  WEIGHT_FILES,
} from './folders.ts'
import { Hub, type HubFile } from './hub.ts'
import { type Manifest, transformerOf } from './loaded.ts'
import { poolingIn } from './pooling.ts'
import { splitTokenizer } from './tokenizer.ts'

const NEEDED = {
  config: 'config.json',
  definition: 'tokenizer.json',
  settings: 'tokenizer_config.json',
}
const OPTIONAL = { pooling: '1_Pooling/config.json', prompts: 'config_sentence_transformers.json' }

/** Preferred: it is a quarter of the size, and the kernels quantise the weights to 8 bits anyway. */
const QUANTISED_GRAPH = 'onnx/model_quantized.onnx'

const [SAFETENSORS, ...GRAPHS] = WEIGHT_FILES

export interface Fetching {
  signal?: AbortSignal | undefined
  onProgress?: ((progress: { model: string; bytes: number; total: number }) => void) | undefined
}

/** Downloads a model, or reads its folder, and converts it to a form that loads quickly. The result appears atomically. */
export async function prepare(model: string, home: string, fetching: Fetching): Promise<void> {
  if (isPrepared(model, home)) return
  if (!isHubName(model) && !existsSync(ownFolder(model)))
    throw new Error('there is no such folder, and a name on the hub is OWNER/MODEL')
  const target = preparedFolder(model, home)
  await mkdir(home, { recursive: true })
  const scratch = await mkdtemp(join(home, '.partial-'))
  try {
    const downloads = join(scratch, 'published')
    if (isHubName(model)) await download(model, downloads, fetching)
    const source = isHubName(model) ? downloads : ownFolder(model)
    const manifest = await convert(source, scratch, isHubName(model) ? 'published' : source)
    await writeFile(join(scratch, PREPARED.manifest), JSON.stringify(manifest))
    if (!('graph' in manifest.network)) await rm(downloads, { recursive: true, force: true })
    await rename(scratch, target).catch((error: unknown) => {
      // Another process was faster.
      if (!existsSync(target)) throw error
    })
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

async function download(
  model: string,
  folder: string,
  { signal, onProgress }: Fetching,
): Promise<void> {
  const hub = new Hub(model, signal)
  const listed = await hub.files()
  const named = (...paths: string[]): HubFile[] =>
    paths.flatMap((wanted) => listed.filter(({ path }) => path === wanted))
  for (const file of named(...Object.values({ ...NEEDED, ...OPTIONAL })))
    await hub.download(file, folder, () => {})

  const { success: isOwn } = transformerConfig.safeParse(await jsonIn(folder, NEEDED.config))
  const [large] = isOwn ? named(QUANTISED_GRAPH, ...WEIGHT_FILES) : named(...GRAPHS)
  if (!large) return
  let bytes = 0
  for (const file of [large, ...named(`${large.path}_data`)]) {
    await hub.download(file, folder, (count) => {
      bytes += count
      onProgress?.({ model, bytes, total: Math.max(bytes, large.size) })
    })
  }
}

/** `sourceLater` is the source's path as it will be resolved from the prepared folder. */
async function convert(source: string, to: string, sourceLater: string): Promise<Manifest> {
  const missing = Object.values(NEEDED).find((file) => !existsSync(join(source, file)))
  if (missing) throw new Error(`it has no ${missing}`)
  const { tables, ...tokenizer } = splitTokenizer({
    definition: await jsonIn(source, NEEDED.definition),
    config: await jsonIn(source, NEEDED.settings),
  })
  await writeFile(join(to, PREPARED.tables), tables)
  const { prompts = {} } = await jsonIn<{ prompts?: Record<string, string> }>(
    source,
    OPTIONAL.prompts,
  )
  const { query = '', passage = prompts.document ?? '' } = prompts

  const present = (files: readonly string[]): string | undefined =>
    files.find((file) => existsSync(join(source, file)))
  const graph = present([...GRAPHS, QUANTISED_GRAPH])
  const network = await pack(source, present([...WEIGHT_FILES, QUANTISED_GRAPH]), to).catch(
    (error: unknown) => {
      if (!graph || !(error instanceof UnknownModel)) throw error
      return { graph: join(sourceLater, graph) }
    },
  )
  const pooling = poolingIn(await jsonIn(source, OPTIONAL.pooling))
  return { tokenizer, network, pooling, prefixes: { query, passage } }
}

/** Throws `UnknownModel` unless Asknown's own kernels can run the model. */
async function pack(
  source: string,
  file: string | undefined,
  to: string,
): Promise<Manifest['network']> {
  const { data: config } = transformerConfig.safeParse(await jsonIn(source, NEEDED.config))
  if (!config || !file)
    throw new UnknownModel(
      `it has no ${GRAPHS[0]}, and no ${SAFETENSORS} of a BERT or ModernBERT model`,
    )
  const read = file === SAFETENSORS ? readSafetensors : readOnnxWeights
  const { parts, places } = packWeights(read(await readFile(join(source, file))))
  await writeFile(join(to, PREPARED.weights), parts)
  await transformerOf({ config, places }, to).close()
  return { config, places }
}

/** A missing file reads as `{}`. */
async function jsonIn<Fields = Record<string, unknown>>(
  folder: string,
  file: string,
): Promise<Fields> {
  const path = join(folder, file)
  return JSON.parse(existsSync(path) ? await readFile(path, 'utf8') : '{}')
}
