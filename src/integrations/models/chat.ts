import * as z from 'zod'
import { ModelFailure } from '../../core/models/failure.ts'
import type { LanguageModel, Prompt } from '../../core/models/model.ts'
import { estimateTokens } from '../../model/text/tokens.ts'
import type { ChatEndpoint } from './options.ts'
import { Provider } from './post.ts'

/** In tokens. A reasoning model's thinking counts towards this limit. */
const LONGEST_ANSWER = 4096

interface Completion {
  text: string
  /** Why it stopped, in the provider's words. */
  stop: string | null | undefined
  tokens: number | undefined
}

interface ChatApi {
  path: string
  body(prompt: Prompt): object
  headers?(apiKey: string | undefined): Record<string, string>
  answer: z.ZodType<Completion>
}

const count = z.number().nullish()
const word = z.string().nullish()

const sum = (...counts: (number | null | undefined)[]): number | undefined =>
  counts.reduce<number>((total, one) => total + (one ?? 0), 0) || undefined

const messagesOf = ({ system, prompt }: Prompt): object[] => [
  { role: 'system', content: system },
  { role: 'user', content: prompt },
]

/**
 * Ollama truncates the start of a prompt that exceeds its context, and reloads the model for each new
 * context size. So round up to a power of two.
 */
const contextFor = ({ system, prompt }: Prompt): number =>
  2 ** Math.ceil(Math.log2(estimateTokens(system + prompt) + LONGEST_ANSWER))

const choice = z.object({
  message: z.object({ content: word, refusal: word }),
  finish_reason: word,
})

const APIS: Record<ChatEndpoint['api'], ChatApi> = {
  openai: {
    path: 'chat/completions',
    body: ({ schema, ...prompt }) => ({
      messages: messagesOf(prompt),
      max_completion_tokens: LONGEST_ANSWER,
      response_format: schema && {
        type: 'json_schema',
        json_schema: { name: 'answer', strict: true, schema },
      },
    }),
    answer: z
      .object({
        choices: z.tuple([choice], choice),
        usage: z.object({ total_tokens: count }).nullish(),
      })
      .transform(({ choices: [{ message, finish_reason }], usage }) => ({
        text: message.content ?? '',
        stop: message.refusal ? 'refusal' : finish_reason,
        tokens: sum(usage?.total_tokens),
      })),
  },
  ollama: {
    path: 'api/chat',
    body: ({ schema, ...prompt }) => ({
      messages: messagesOf(prompt),
      stream: false,
      format: schema,
      think: false,
      options: { temperature: 0, num_predict: LONGEST_ANSWER, num_ctx: contextFor(prompt) },
    }),
    answer: z
      .object({
        message: z.object({ content: z.string() }),
        done_reason: word,
        prompt_eval_count: count,
        eval_count: count,
      })
      .transform(({ message, done_reason, prompt_eval_count, eval_count }) => ({
        text: message.content,
        stop: done_reason,
        tokens: sum(prompt_eval_count, eval_count),
      })),
  },
  anthropic: {
    path: 'v1/messages',
    headers: (apiKey) => ({
      'anthropic-version': '2023-06-01',
      ...(apiKey && { 'x-api-key': apiKey }),
    }),
    body: ({ system, prompt, schema }) => ({
      system,
      messages: [{ role: 'user', content: prompt }],
      max_tokens: LONGEST_ANSWER,
      output_config: schema && { format: { type: 'json_schema', schema } },
    }),
    answer: z
      .object({
        content: z.array(z.object({ text: word })),
        stop_reason: word,
        usage: z.object({ input_tokens: count, output_tokens: count }).nullish(),
      })
      .transform(({ content, stop_reason, usage }) => ({
        text: content.map(({ text }) => text ?? '').join(''),
        stop: stop_reason,
        tokens: sum(usage?.input_tokens, usage?.output_tokens),
      })),
  },
}

const CUT_SHORT = ['length', 'max_tokens', 'model_context_window_exceeded']
const DECLINED = ['refusal', 'content_filter']

/** A language model behind one of the providers' HTTP interfaces. */
export function chatModel(endpoint: ChatEndpoint): LanguageModel {
  const { path, body, headers, answer } = APIS[endpoint.api]
  // Accept the URL with or without `/v1`: Anthropic's own clients omit it, and others include it.
  const url = endpoint.api === 'anthropic' ? endpoint.url.replace(/\/v1\/?$/, '') : endpoint.url
  const provider = new Provider({ ...endpoint, url })
  return {
    name: endpoint.model,
    local: endpoint.local,
    async complete(prompt, { signal, spent }) {
      const own: { options?: object } = body(prompt)
      const { options } = endpoint.options
      // Ollama's settings are nested in `options`, so merge the caller's with ours instead of replacing them.
      const settings = own.options && options && { options: { ...own.options, ...Object(options) } }
      const fields = Object.entries({ ...own, ...endpoint.options, ...settings })
      const { text, stop, tokens } = await provider.post({
        ...{ path, answer, signal },
        onRefusal: () => spent(0),
        headers: headers?.(endpoint.apiKey),
        body: Object.fromEntries(fields.filter(([, value]) => value !== null)),
      })
      if (tokens !== undefined) spent(tokens)
      if (DECLINED.includes(stop ?? ''))
        throw new ModelFailure('INVALID_INPUT', 'it declined to answer.', Infinity)
      if (CUT_SHORT.includes(stop ?? ''))
        throw new ModelFailure('INVALID_INPUT', 'its answer was cut short.', 0)
      if (stop === 'schema_enforcement_failed')
        throw new ModelFailure('INVALID_INPUT', 'its answer did not fit the schema.', 0)
      return text
    },
  }
}
