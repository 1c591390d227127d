import * as z from 'zod'
import type { Embedder, Extractor, LanguageModel, Reranker } from '../../core/models/model.ts'
import { fieldsOf, nested } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { aFunction, filled, identifier, prose, wording } from '../../model/validation.ts'
import { PRESETS, type Preset, presetNamed } from './known-models.ts'

const name = filled(z.string().max(1000))

/** It becomes part of an actor's name. */
const label = identifier.refine(
  (given) => Buffer.byteLength(given) <= 200,
  'must be at most 200 bytes',
)

/** Set it only if texts stay on this machine. Otherwise no private memory is sent. */
const local = z.boolean().default(false)

/** The prefixes that the model expects before a query and before a stored passage. */
const prefixes = z.strictObject({ query: z.string(), passage: z.string() }).optional()

const endpoint = {
  /** Such as `https://api.openai.com/v1`, or for Ollama `http://localhost:11434`. */
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must hold no password: give it as apiKey'),
  model: name,
  apiKey: z
    .string()
    .regex(/^[!-~]+$/, 'must be printable ASCII, with no spaces')
    .optional(),
  local,
}

const embedderEndpoint = z.strictObject({
  ...endpoint,
  api: z.enum(['openai', 'ollama']).default('openai'),
  prefixes,
})
export type EmbedderEndpoint = z.output<typeof embedderEndpoint>

const rerankerEndpoint = z.strictObject(endpoint)
export type Endpoint = z.output<typeof rerankerEndpoint>

const chatEndpoint = z.strictObject({
  ...endpoint,
  model: label,
  api: z.enum(['openai', 'ollama', 'anthropic']).default('openai'),
  /** Added to each request, such as `{ temperature: 0 }`. A field that is null is left out. */
  options: fieldsOf(nested).default({}),
})
export type ChatEndpoint = z.output<typeof chatEndpoint>

const ownLanguageModel = z.object({
  name: label,
  complete: aFunction<LanguageModel['complete']>(),
  local,
})
const ownExtractor = z.object({ name: label, extract: aFunction<Extractor['extract']>(), local })

const instructed = {
  /** The application's own instructions on what to extract and what to skip. */
  instructions: filled(prose(LIMITS.queryBytes)).optional(),
}

const CHAT_EXPECTED = '{ url, model, api?, apiKey? } or { name, complete }'
const extractor = oneOf(
  {
    extract: ownExtractor,
    complete: ownLanguageModel.extend(instructed),
    url: chatEndpoint.extend(instructed),
  },
  `must be { name, extract }, ${CHAT_EXPECTED}`,
)
const narrator = oneOf(
  { complete: ownLanguageModel, url: chatEndpoint },
  `must be ${CHAT_EXPECTED}`,
)

const inProcess = z.strictObject({ model: name, prefixes })
const ownEmbedder = z.object({ name, embed: aFunction<Embedder['embed']>(), local })
const ownReranker = z.object({ name, rerank: aFunction<Reranker['rerank']>(), local })

const embedder = oneOf(
  { string: name, embed: ownEmbedder, url: embedderEndpoint, model: inProcess },
  "must be a model's name or folder, { url, model, api?, apiKey? } or { name, embed }",
)
const reranker = oneOf(
  { string: name, rerank: ownReranker, url: rerankerEndpoint },
  "must be a model's name or folder, { url, model, apiKey? } or { name, rerank }",
)

/** A union that picks the first shape whose distinguishing field is present, so that errors name the exact problem. */
function oneOf<Shapes extends Record<string, z.ZodType>, Shape = Shapes[keyof Shapes]>(
  shapes: Shapes,
  otherwise: string,
): z.ZodType<z.output<Shape>, z.input<Shape>> {
  return z.custom<z.input<Shape>>().transform((given, context) => {
    const field = Object.keys(shapes).find((telling) => telling in Object(given))
    const shape = shapes[typeof given === 'string' ? 'string' : (field ?? '')]
    const parsed = shape?.safeParse(given, { error: wording })
    if (parsed?.success) return boundTo(given, parsed.data) as z.output<Shape>
    for (const { path, message } of parsed?.error.issues ?? [{ path: [], message: otherwise }])
      context.addIssue({ code: 'custom', path, message })
    return z.NEVER
  })
}

/** Parsing copies an object, so bind its methods to the original instance. */
function boundTo(given: unknown, parsed: unknown): unknown {
  if (typeof parsed !== 'object' || parsed === null) return parsed
  const fields = Object.entries(parsed).map(([field, value]) => [
    field,
    typeof value === 'function' ? value.bind(given) : value,
  ])
  return Object.fromEntries(fields)
}

const choice = z.strictObject({
  embedder: embedder.optional(),
  reranker: reranker.optional(),
  /** Finds the claims in captured turns. Default: the built-in one, which needs no model. */
  extractor: extractor.optional(),
  /** Writes views as prose. */
  narrator: narrator.optional(),
  /** The daily limit for the extractor and narrator, for each tenant. Default: 1,000,000 tokens. */
  budget: z
    .strictObject({
      tokens: z.int().nonnegative().default(1_000_000),
      calls: z.int().nonnegative().optional(),
    })
    .prefault({}),
  /** How long a recall waits for each model, in milliseconds. Default: 2,000. */
  timeout: z.number().positive().default(2000),
  /** Where downloaded models are kept. Default: the platform's cache folder. */
  folder: name.optional(),
})
export type ModelChoice = z.output<typeof choice>
export type ModelOptions = Preset | z.input<typeof choice>

const isChoice = (value: unknown): boolean =>
  presetNamed(value) !== undefined || (typeof value === 'object' && value !== null)

export const modelOptions = z
  .custom<ModelOptions>(
    isChoice,
    "must be 'local', 'multilingual', or an object with an embedder, a reranker, an extractor or a narrator",
  )
  .transform(
    (given): z.input<typeof choice> =>
      typeof given === 'string' ? { embedder: PRESETS[given].embedder } : given,
  )
  .pipe(choice)

/** The name or folder of a model that runs in this process. */
export function localModelOf(model: ModelChoice['embedder' | 'reranker']): string | undefined {
  if (typeof model !== 'object') return model
  return 'model' in model && !('url' in model) ? model.model : undefined
}
