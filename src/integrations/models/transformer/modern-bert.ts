import type { ModernBertConfig } from './configs.ts'
import { Machine } from './machine.ts'
import type { Network } from './network.ts'
import type { WeightsFile } from './weights.ts'

/** ModernBERT (Warner et al., 2024): rotary positions, gated layers, and mostly local attention. */
export function modernBert(config: ModernBertConfig, weights: WeightsFile): Network {
  const { hidden_size: width, intermediate_size: wide, norm_eps: epsilon } = config
  const headWidth = width / config.num_attention_heads
  const machine = new Machine(weights, Math.max(width, wide))
  const [hidden, normal, change] = [machine.rows(width), machine.rows(width), machine.rows(width)]
  const [queries, keys, values] = [machine.rows(width), machine.rows(width), machine.rows(width)]
  const [widened, gates] = [machine.rows(wide), machine.rows(wide)]
  const global = { rotate: machine.rotation(headWidth, config.global_rope_theta), reach: undefined }
  const local = {
    rotate: machine.rotation(headWidth, config.local_rope_theta),
    reach: config.local_attention / 2,
  }

  const normaliseTokens = machine.normalisation('embeddings.norm', epsilon)
  const layers = Array.from({ length: config.num_hidden_layers }, (_, number) => {
    const name = `layers.${number}`
    const { rotate, reach } = number % config.global_attn_every_n_layers === 0 ? global : local
    const normaliseInput = number > 0 && machine.normalisation(`${name}.attn_norm`, epsilon)
    const projections = [queries, keys, values].map((to, part) => ({
      project: machine.linear(`${name}.attn.Wqkv`, part, 3),
      to,
    }))
    const merge = machine.linear(`${name}.attn.Wo`)
    const normaliseAttended = machine.normalisation(`${name}.mlp_norm`, epsilon)
    const widen = machine.linear(`${name}.mlp.Wi`, 0, 2)
    const openGates = machine.linear(`${name}.mlp.Wi`, 1, 2)
    const narrow = machine.linear(`${name}.mlp.Wo`)
    return (): void => {
      if (normaliseInput) normaliseInput(hidden, normal)
      for (const { project, to } of projections) project(normaliseInput ? normal : hidden, to)
      rotate(queries)
      rotate(keys)
      machine.attend([queries, keys, values], normal, { headWidth, reach })
      merge(normal, change)
      machine.combine('add', hidden, change)
      normaliseAttended(hidden, normal)
      widen(normal, widened)
      openGates(normal, gates)
      machine.activate(config.hidden_activation, widened)
      machine.combine('gate', widened, gates)
      narrow(widened, change)
      machine.combine('add', hidden, change)
    }
  })
  const normalise = machine.normalisation('final_norm', epsilon)

  return ({ ids }) => {
    machine.begin(hidden, ids.length, (row, position) => {
      weights.addRow('embeddings.tok_embeddings.weight', ids[position] ?? 0, row)
    })
    normaliseTokens(hidden, hidden)
    for (const layer of layers) layer()
    normalise(hidden, hidden)
    return { values: machine.copyOf(hidden), width }
  }
}
