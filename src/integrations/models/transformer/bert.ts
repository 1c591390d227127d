import { dot } from '../../../model/index/vectors.ts'
import type { BertConfig } from './configs.ts'
import { Machine } from './machine.ts'
import type { Network } from './network.ts'
import type { WeightsFile } from './weights.ts'

/** BERT (Devlin et al., 2019). If the model has a classifier head, returns the classifier's scores. */
export function bert(config: BertConfig, weights: WeightsFile): Network {
  const { hidden_size: width, intermediate_size: wide, layer_norm_eps: epsilon } = config
  const headWidth = width / config.num_attention_heads
  const machine = new Machine(weights, Math.max(width, wide))
  const [hidden, mixed, change] = [machine.rows(width), machine.rows(width), machine.rows(width)]
  const projected = [machine.rows(width), machine.rows(width), machine.rows(width)] as const
  const widened = machine.rows(wide)

  const normaliseTokens = machine.normalisation('embeddings.LayerNorm', epsilon)
  const layers = Array.from({ length: config.num_hidden_layers }, (_, number) => {
    const name = `encoder.layer.${number}`
    const projections = (['query', 'key', 'value'] as const).map((part, at) => ({
      project: machine.linear(`${name}.attention.self.${part}`),
      to: projected[at] ?? mixed,
    }))
    const merge = machine.linear(`${name}.attention.output.dense`)
    const normaliseAttended = machine.normalisation(`${name}.attention.output.LayerNorm`, epsilon)
    const widen = machine.linear(`${name}.intermediate.dense`)
    const narrow = machine.linear(`${name}.output.dense`)
    const normalise = machine.normalisation(`${name}.output.LayerNorm`, epsilon)
    return (): void => {
      for (const { project, to } of projections) project(hidden, to)
      machine.attend(projected, mixed, { headWidth })
      merge(mixed, change)
      machine.combine('add', hidden, change)
      normaliseAttended(hidden, hidden)
      widen(hidden, widened)
      machine.activate(config.hidden_act, widened)
      narrow(widened, change)
      machine.combine('add', hidden, change)
      normalise(hidden, hidden)
    }
  })

  return ({ ids, types }) => {
    machine.begin(hidden, ids.length, (row, position) => {
      weights.addRow('embeddings.word_embeddings.weight', ids[position] ?? 0, row)
      weights.addRow('embeddings.token_type_embeddings.weight', types[position] ?? 0, row)
      weights.addRow('embeddings.position_embeddings.weight', position, row)
    })
    normaliseTokens(hidden, hidden)
    for (const layer of layers) layer()
    const values = machine.copyOf(hidden)
    if (!weights.has('classifier.weight')) return { values, width }
    const pooled = dense(weights, 'pooler.dense', values.subarray(0, width)).map(Math.tanh)
    const scores = dense(weights, 'classifier', pooled)
    return { values: scores, width: scores.length }
  }
}

/** A linear layer for one vector. */
function dense(weights: WeightsFile, name: string, input: Float32Array): Float32Array {
  const [outputs = 0] = weights.shapeOf(`${name}.bias`)
  const rowOf = (output: number): Float32Array =>
    weights.addRow(`${name}.weight`, output, new Float32Array(input.length))
  return weights
    .read(`${name}.bias`, new Float32Array(outputs))
    .map((bias, output) => bias + dot(input, rowOf(output)))
}
