import * as z from 'zod'

/** The kernels process this many numbers at a time. */
const STEP = 8

const sizes = {
  hidden_size: z.int(),
  intermediate_size: z.int().multipleOf(STEP),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
}
const activation = z.enum(['gelu', 'silu'])

const bert = z.object({
  ...sizes,
  model_type: z.literal('bert'),
  hidden_act: activation,
  position_embedding_type: z.literal('absolute').optional(),
  layer_norm_eps: z.number(),
})
export type BertConfig = z.output<typeof bert>

const modernBert = z.object({
  ...sizes,
  model_type: z.literal('modernbert'),
  architectures: z.tuple([z.literal('ModernBertModel')]),
  hidden_activation: activation,
  norm_eps: z.number(),
  global_attn_every_n_layers: z.int(),
  global_rope_theta: z.number(),
  local_rope_theta: z.number(),
  local_attention: z.int(),
})
export type ModernBertConfig = z.output<typeof modernBert>

/** The `config.json` of a model that runs on Asknown's own kernels. */
export const transformerConfig = z
  .union([bert, modernBert])
  .refine(
    ({ hidden_size, num_attention_heads }) => hidden_size % (STEP * num_attention_heads) === 0,
  )
export type TransformerConfig = z.output<typeof transformerConfig>
