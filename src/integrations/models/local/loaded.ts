import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Prefixes } from '../../../core/models/model.ts'
import { bert } from '../transformer/bert.ts'
import type { TransformerConfig } from '../transformer/configs.ts'
import { modernBert } from '../transformer/modern-bert.ts'
import type { Network, Output } from '../transformer/network.ts'
import { type TensorLocation, WeightsFile } from '../transformer/weights.ts'
import { PREPARED } from './folders.ts'
import { onOnnxRuntime } from './onnx-runtime.ts'
import type { Pooling } from './pooling.ts'
import { joinTokenizer, type TokenizerFiles } from './tokenizer.ts'

interface Packed {
  config: TransformerConfig
  places: Record<string, TensorLocation>
}

export interface Manifest {
  tokenizer: TokenizerFiles
  network: Packed | { graph: string }
  pooling: Pooling
  /** The prefixes from the model's own config files. */
  prefixes: Prefixes
}

export interface LoadedModel extends Pick<Manifest, 'pooling' | 'prefixes'> {
  run(text: string, pair?: string): ReturnType<Network>
  close(): Promise<void>
}

/** The model in a prepared folder. */
export async function load(folder: string): Promise<LoadedModel> {
  const manifest: Manifest = JSON.parse(readFileSync(join(folder, PREPARED.manifest), 'utf8'))
  const { network, pooling, prefixes } = manifest
  const tokenize = joinTokenizer(manifest.tokenizer, readFileSync(join(folder, PREPARED.tables)))
  const { run, close } =
    'graph' in network
      ? await onOnnxRuntime(resolve(folder, network.graph))
      : transformerOf(network, folder)
  return {
    run: (text, pair): Output | Promise<Output> => run(tokenize(text, pair)),
    close,
    pooling,
    prefixes,
  }
}

export function transformerOf(
  { config, places }: Packed,
  folder: string,
): { run: Network; close(): Promise<void> } {
  const weights = new WeightsFile(join(folder, PREPARED.weights), places)
  try {
    const run = config.model_type === 'bert' ? bert(config, weights) : modernBert(config, weights)
    return { run, close: async () => weights.close() }
  } catch (error) {
    weights.close()
    throw error
  }
}
