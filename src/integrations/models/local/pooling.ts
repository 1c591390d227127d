import type { Output } from '../transformer/network.ts'

/** Each mode of sentence-transformers, with the flag that stands for it in older files. */
const FLAGS = {
  cls: 'pooling_mode_cls_token',
  max: 'pooling_mode_max_tokens',
  lasttoken: 'pooling_mode_lasttoken',
  weightedmean: 'pooling_mode_weightedmean_tokens',
  mean_sqrt_len_tokens: 'pooling_mode_mean_sqrt_len_tokens',
  mean: 'pooling_mode_mean_tokens',
} as const
export type Pooling = keyof typeof FLAGS

/** How each mode accumulates a token's value. Only a vector's direction matters, so a sum can stand in for a mean. */
const STEPS: Record<Pooling, (soFar: number, value: number, token: number) => number> = {
  cls: (first) => first,
  max: (most, value) => Math.max(most, value),
  lasttoken: (_, value) => value,
  weightedmean: (sum, value, token) => sum + (token + 1) * value,
  mean_sqrt_len_tokens: (sum, value) => sum + value,
  mean: (sum, value) => sum + value,
}

/** The mode of a `1_Pooling/config.json`. */
export function poolingIn(config: Record<string, unknown>): Pooling {
  const all = Object.keys(FLAGS) as Pooling[]
  const named = [config.pooling_mode ?? all.filter((mode) => config[FLAGS[mode]] === true)].flat()
  const mode = named.length === 0 ? 'mean' : all.find((one) => one === named.join())
  if (!mode)
    throw new Error(`its pooling mode is ${named.join(' and ')}, and not one of ${all.join(', ')}`)
  return mode
}

export function pool({ values, width }: Output, mode: Pooling): Float32Array {
  const [vector, step] = [values.slice(0, width), STEPS[mode]]
  for (let at = width; at < values.length; at++)
    vector[at % width] = step(vector[at % width] ?? 0, values[at] ?? 0, Math.floor(at / width))
  return vector
}
