import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import { listening } from '../support/extraction.ts'
import { failure } from '../support/store.ts'

const KEY = 'key-for-tests'
const TURN = 'I have lived in Lyon since 2019'
const CLAIM = {
  quote: 'lived in Lyon',
  about: 'user',
  key: 'home.city',
  value: 'Lyon',
  ended: false,
  since: '2019',
}
const ANSWER = JSON.stringify({ claims: [CLAIM] })

/** What each provider's documentation says of its requests, answers and errors. */
const PROVIDERS = {
  openai: {
    base: '/v1',
    path: '/v1/chat/completions',
    headers: { authorization: `Bearer ${KEY}` },
    schemaOf: (body) => body.response_format.json_schema.schema,
    answer: (content, cut) => ({
      choices: [{ message: { content, refusal: null }, finish_reason: cut ? 'length' : 'stop' }],
      usage: { prompt_tokens: 100, completion_tokens: 23, total_tokens: 123 },
    }),
    refusal: { choices: [{ message: { content: null, refusal: 'No' }, finish_reason: 'stop' }] },
    error: (message) => ({ error: { message, type: 'server_error', param: null, code: null } }),
    passing: [429, 500, 503],
    lasting: [400, 401, 403, 404],
  },
  ollama: {
    base: '',
    path: '/api/chat',
    headers: {},
    schemaOf: (body) =>
      body.stream === false && body.think === false && body.options.num_ctx > 4096 && body.format,
    answer: (content, cut) => ({
      message: { role: 'assistant', content },
      done_reason: cut ? 'length' : 'stop',
      prompt_eval_count: 100,
      eval_count: 23,
    }),
    error: (error) => ({ error }),
    passing: [429, 500, 502],
    lasting: [400, 404],
  },
  anthropic: {
    base: '/v1',
    path: '/v1/messages',
    headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
    schemaOf: (body) => body.max_tokens && body.output_config.format.schema,
    answer: (text, cut) => ({
      content: [
        { type: 'thinking', thinking: 'Hm' },
        { type: 'text', text },
      ],
      stop_reason: cut ? 'max_tokens' : 'end_turn',
      usage: { input_tokens: 100, output_tokens: 23 },
    }),
    refusal: { content: [], stop_reason: 'refusal' },
    error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),
    passing: [429, 500, 529],
    lasting: [400, 401, 402, 403, 404, 413],
  },
}

describe.each(Object.entries(PROVIDERS))('a model at %s', (api, provider) => {
  /** Each reply is a status, a body and headers. The last one is repeated. */
  async function served(replies, { part = 'extractor', ...more } = {}) {
    const requests = []
    const server = createServer(async (request, response) => {
      requests.push({ path: request.url, headers: request.headers, body: await json(request) })
      const [status, body, headers] = replies[Math.min(requests.length, replies.length) - 1]
      if (!status) return request.socket.destroy()
      response.writeHead(status, headers).end(JSON.stringify(body))
    }).listen(0, '127.0.0.1')
    await once(server, 'listening')
    onTestFinished(() => void server.close().closeAllConnections())
    const url = `http://127.0.0.1:${server.address().port}${provider.base}`
    const model = { api, url, model: 'small', apiKey: KEY, ...more }
    const opened = await listening({ models: { [part]: model } })
    const health = async () =>
      (await opened.memory.doctor()).checks.find(({ name }) => name === 'extraction')
    return { ...opened, requests, health }
  }

  const ok = (text, cut) => [200, provider.answer(text, cut)]
  const failing = (status, headers) => [status, provider.error(`${TURN} ${KEY}`), headers]

  it('is asked for claims in a schema, with the keys in use, and its tokens are counted', async () => {
    const { memory, say, value, requests, health } = await served([ok(ANSWER)])
    await memory.remember({ text: 'Vegan', claims: [{ key: 'diet', value: 'vegan' }] })
    await say(TURN)
    expect(await value('home.city', { validAt: '2019-06-01' })).toBe('Lyon')
    expect(requests).toMatchObject([
      { path: provider.path, headers: provider.headers, body: { model: 'small' } },
    ])
    expect(provider.schemaOf(requests[0].body)).toMatchObject({
      required: ['claims'],
      additionalProperties: false,
    })
    expect(requests[0].body.messages.at(-1).content).toMatch(
      new RegExp(`"diet"[^]*Message 1: "${TURN}"`),
    )
    expect(await health()).toMatchObject({
      ok: true,
      detail: expect.stringContaining('123 of 1,000,000 tokens'),
    })
  })

  it('may wrap its JSON, and takes fields of the caller', async () => {
    const wrapped = `<think>{maybe}</think>Here you are:\n\`\`\`json\n${ANSWER}\n\`\`\``
    const { say, value, requests } = await served([ok(wrapped)], {
      options: { seed: 7, messages: null },
    })
    await say(TURN)
    expect(await value('home.city')).toBe('Lyon')
    expect(requests[0].body.seed).toBe(7)
    expect(requests[0].body).not.toHaveProperty('messages')
  })

  it('writes prose', async () => {
    const { memory } = await served([ok('She is vegan.')], { part: 'narrator' })
    await memory.remember({ text: 'Vegan', claims: [{ key: 'diet', value: 'vegan' }] })
    expect((await memory.profile('diet', { prose: true })).prose).toBe('She is vegan.')
  })

  it.each([...provider.passing, 0])(
    'is tried again after the status %i, or a lost connection',
    async (status) => {
      const { say, value, health } = await served([
        failing(status, { 'retry-after': '0' }),
        ok(ANSWER),
      ])
      await say(TURN)
      expect(await value('home.city')).toBe('Lyon')
      expect((await health()).ok).toBe(true)
    },
  )

  it.each([...provider.lasting, 429])(
    'is left alone for now after %i, and the turn waits',
    async (status) => {
      const { store, say, value, requests, health } = await served([
        failing(status, { 'retry-after': '3600' }),
        ok(ANSWER),
      ])
      const message = await failure(say(TURN), 'UNAVAILABLE')
      const { ok: isWell, detail } = await health()
      expect([requests.length, isWell]).toEqual([1, false])
      expect(detail).toContain('Spent today: 0 of')
      for (const said of [message, detail]) {
        expect(said).toContain(`status ${status}`)
        expect(said).not.toMatch(new RegExp(`Lyon|${KEY}`))
      }
      if (status === 429) {
        expect(await failure(store.ready(), 'UNAVAILABLE')).toContain('asked for a pause')
        expect(requests).toHaveLength(1)
        return
      }
      await store.ready()
      expect(await value('home.city')).toBe('Lyon')
    },
  )

  it.each([
    ['is no JSON', ok('Sorry!'), 3, /not the JSON/],
    ['has no claim in it', ok('{"claims": [{"city": "Lyon"}]}'), 3, /not the JSON/],
    ['is cut short', ok(ANSWER.slice(0, 40), true), 3, /cut short/],
    ...(provider.refusal ? [['is a refusal', [200, provider.refusal], 1, /declined/]] : []),
  ])('is given up on a turn if its answer %s', async (_, reply, tries, cause) => {
    const { memory, say, requests, health } = await served([reply])
    const turn = await say(TURN)
    expect(requests).toHaveLength(tries)
    expect(await health()).toMatchObject({ ok: false, detail: expect.stringMatching(cause) })
    expect((await memory.get(turn)).standing).toBe('current')
  })
})
