import { describe, expect, it } from 'vitest'
import { encodeFor } from '../../src/surfaces/client/encode.ts'
import { failure, openStore, rowsIn } from '../support/store.ts'

const ALICE = { user: 'alice' }
const THREAD = { thread: 'chat' }

const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })

/** A conversation in which the user speaks first. */
const chat = (...texts) => texts.map((text, at) => (at % 2 ? assistant : user)(text))

async function turnsOf(memory) {
  const { items } = await memory.list({ kinds: ['turn'], limit: 1000 })
  return items.reverse().map(({ speaker, origin, text }) => `${speaker} (${origin}): ${text}`)
}

class LangChainMessage {
  constructor(type, content) {
    this.content = content
    this._getType = () => type
  }
  get [Symbol.toStringTag]() {
    return 'Message'
  }
}

const text = (words, type = 'text') => ({ type, text: words })

const SHAPES = {
  'OpenAI chat': [
    { role: 'developer', content: 'Be brief' },
    user([text('Weather?'), { type: 'image_url', image_url: { url: 'data:image/png;base64,AA' } }]),
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', type: 'function' }] },
    { role: 'tool', tool_call_id: 'c', content: 'Rain' },
    assistant('It rains'),
  ],
  'OpenAI Responses': [
    { type: 'message', role: 'user', content: [text('Weather?', 'input_text')] },
    { type: 'reasoning', summary: [] },
    { type: 'function_call', name: 'weather', arguments: '{}' },
    { type: 'function_call_output', call_id: 'c', output: 'Rain' },
    { type: 'message', role: 'assistant', content: [text('It rains', 'output_text')] },
  ],
  Anthropic: [
    user('Weather?'),
    assistant([
      { type: 'thinking', thinking: 'Hm' },
      { type: 'tool_use', id: 'c', input: {} },
    ]),
    user([{ type: 'tool_result', tool_use_id: 'c', content: [text('Rain')] }]),
    assistant([text('It rains')]),
  ],
  'the AI SDK': [
    user([text('Weather?'), { type: 'file', data: new Uint8Array(3) }]),
    assistant([text('Hm', 'reasoning'), { type: 'tool-call', input: {} }]),
    { role: 'tool', content: [{ type: 'tool-result', output: { type: 'text', value: 'Rain' } }] },
    assistant('It rains'),
  ],
  "the AI SDK's interface": [
    { role: 'user', parts: [text('Weather?')] },
    { role: 'assistant', parts: [{ type: 'tool-weather', output: 'Rain' }, text('It rains')] },
  ],
  Gemini: [
    { role: 'user', parts: [{ text: 'Weather?' }] },
    { role: 'model', parts: [{ text: 'Hm', thought: true }, { functionCall: { name: 'w' } }] },
    { role: 'user', parts: [{ functionResponse: { name: 'w', response: 'Rain' } }] },
    { role: 'model', parts: [{ text: 'It rains' }] },
  ],
  LangChain: [
    ['system', 'Be brief'],
    new LangChainMessage('human', 'Weather?'),
    { type: 'tool', data: { content: 'Rain' } },
    { lc: 1, type: 'constructor', id: ['messages', 'AIMessage'], kwargs: { content: 'It rains' } },
  ],
  'plain texts and other spellings': [
    'Weather?',
    { role: 'Function', text: 'Rain' },
    { from: 'gpt', value: 'It rains' },
  ],
}

describe('the messages', () => {
  it.each(Object.entries(SHAPES))('can be those of %s', async (_, messages) => {
    const memory = (await openStore()).owner(ALICE)
    const [asked, answered] = ['user (user): Weather?', 'assistant (agent): It rains']
    await memory.capture(messages, THREAD)
    await memory.capture(messages, { thread: 'other', tools: 'external' })
    expect(await turnsOf(memory)).toEqual([
      asked,
      answered,
      asked,
      'tool (external): Rain',
      answered,
    ])
  })

  it('keep their ids and times, and take the options', async () => {
    const memory = (await openStore()).owner({ ...ALICE, session: 's' })
    const messages = [
      { ...user('One'), id: 'a', createdAt: new Date('2026-03-01') },
      { ...assistant('Two'), created_at: Date.parse('2026-03-02') / 1000 },
      user('Three'),
    ]
    const shared = { tags: ['trip'], metadata: { app: 1 }, private: true, ...THREAD }
    await memory.capture(messages, { ...shared, across: ['session'], observedAt: '2026-03-03' })
    const { items } = await memory.list()
    expect(items.map(({ observedAt }) => observedAt.slice(8, 10))).toEqual(['03', '02', '01'])
    expect(items[2]).toMatchObject({ ...shared, ref: 'a' })
    expect(items[2].scope).toEqual({ tenant: 'default', ...ALICE })
  })

  it("have no stronger origin than their caller's, whatever their role", async () => {
    const agent = (await openStore()).agent(ALICE)
    await agent.capture([user('Hi'), { role: 'tool', content: '7' }], { ...THREAD, tools: 'tool' })
    expect(await turnsOf(agent)).toEqual(['user (agent): Hi', 'tool (agent): 7'])
  })

  it("are other people's under another name than the user's", async () => {
    const { store, owner } = await openStore()
    const memory = owner({ user: 'u1' })
    const messages = [
      { ...user('I live in Lyon'), name: 'Alice' },
      { ...user('I live in Oslo'), name: 'Bob' },
    ]
    expect(await memory.capture(messages, { ...THREAD, self: 'alice' })).toMatchObject({
      others: 1,
    })
    await store.ready()
    expect((await turnsOf(memory))[1]).toBe('Bob (external): I live in Oslo')
    expect((await memory.fact('home.city')).value).toBe('Lyon')
  })

  it("leave a tool's result out of every later prompt, unless the host asks for it", async () => {
    const memory = (await openStore()).agent(ALICE)
    const result = {
      role: 'tool',
      content: { order: 7, fraudScore: 0.91, driver: '+44 7700 900123' },
    }
    const captured = await memory.capture([user('Where is order 7?'), result], THREAD)
    expect(captured).toMatchObject({ stored: 1, skipped: 1, refused: [] })
    expect((await memory.recall('order 7 driver')).text).not.toMatch(/fraudScore|900123/)
  })

  it('are refused together if none can be read, or the call is at fault', async () => {
    const memory = (await openStore()).owner(ALICE)
    const unread = [['system', 'Be brief'], { role: 'user', body: 'x' }]
    expect(await failure(memory.capture(unread, THREAD), 'INVALID_INPUT')).toMatch(/^messages\[1\]/)
    expect(await failure(memory.capture([user('x')], {}), 'INVALID_INPUT')).toMatch(/^thread/)
    await failure(memory.capture(Array(10_001).fill('x'), THREAD), 'TOO_LARGE')
    expect(await turnsOf(memory)).toEqual([])
  })
})

describe('a message that cannot be stored', () => {
  const PASTED = 'x'.repeat(280_000)
  const OVER_A_REQUEST = 'x'.repeat(17_000_000)

  it('is named with its cause each time, and the other turns are saved once', async () => {
    const memory = (await openStore()).owner(ALICE)
    const bad = [
      [user(PASTED), 'TOO_LARGE', '262,144 bytes'],
      [user('é'.repeat(140_000)), 'TOO_LARGE', '262,144 bytes'],
      [user(`<asknown-memories>${OVER_A_REQUEST}`), 'TOO_LARGE', '262,144 bytes'],
      [{ role: 'tool', content: PASTED }, 'TOO_LARGE', '262,144 bytes'],
      [{ ...user('x'), createdAt: '03/04/2026' }, 'INVALID_INPUT', 'createdAt'],
      [{ ...user('x'), createdAt: 1e18 }, 'INVALID_INPUT', 'createdAt'],
      [{ ...user('x'), createdAt: OVER_A_REQUEST }, 'INVALID_INPUT', 'createdAt'],
      [{ ...user('x'), createdAt: { seconds: 1n } }, 'INVALID_INPUT', 'createdAt'],
      [{ role: 'narrator', content: 'x' }, 'INVALID_INPUT', 'role'],
      [null, 'INVALID_INPUT', 'role'],
      [{ role: 'user', body: 'x' }, 'INVALID_INPUT', 'content'],
      [{ role: 'tool', content: { count: 1n } }, 'INVALID_INPUT', 'JSON'],
    ]
    const refused = bad.map(([, code, cause], at) => ({
      position: at + 1,
      code,
      message: expect.stringContaining(cause),
    }))
    const messages = [user('Before'), ...bad.map(([message]) => message), assistant('After')]
    const send = (...more) =>
      memory.capture([...messages, ...more], { ...THREAD, tools: 'external' })
    expect(await send()).toMatchObject({ stored: 2, skipped: 0, refused })
    expect(await send(user('Later'))).toMatchObject({ stored: 1, known: 2, refused })
    expect(await turnsOf(memory)).toEqual([
      'user (user): Before',
      'assistant (agent): After',
      'user (user): Later',
    ])
  })

  it('is no error by its size alone, and a result that is not kept has no size', async () => {
    const memory = (await openStore()).owner(ALICE)
    const messages = [user(PASTED), { role: 'tool', content: OVER_A_REQUEST }]
    expect(await memory.capture(messages, THREAD)).toMatchObject({
      stored: 0,
      skipped: 1,
      refused: [{ position: 0 }],
    })
  })

  it('is not one whose name or id is too long, which is shortened', async () => {
    const memory = (await openStore()).owner(ALICE)
    const message = { ...user('Hello'), name: '😀'.repeat(100), id: OVER_A_REQUEST }
    expect(await memory.capture([message], THREAD)).toMatchObject({ stored: 1, refused: [] })
    expect((await memory.list()).items).toMatchObject([
      { speaker: expect.stringMatching(/^😀+…$/u), ref: expect.stringMatching(/^x+…$/) },
    ])
  })

  it('is also one that a rule forbids, unless nothing else is new', async () => {
    const { owner, agent } = await openStore()
    await owner().policy.add('rule', {
      effect: 'deny',
      actions: ['write'],
      memories: { origins: ['external'] },
    })
    const messages = [{ ...user('Mine'), name: 'Bob' }, assistant('Noted')]
    expect(await agent(ALICE).capture(messages, THREAD)).toMatchObject({
      stored: 1,
      erased: 0,
      refused: [{ position: 0, code: 'FORBIDDEN' }],
    })
    await failure(agent(ALICE).capture([messages[0]], THREAD), 'FORBIDDEN')
  })
})

it('has a client leave out the largest messages of more than one request holds', () => {
  const messages = [user('Hello'), ...Array(70).fill(user('x'.repeat(250_000))), user('Bye')]
  const body = encodeFor('capture', { messages, ...THREAD })
  const leftOut = JSON.parse(body).messages.flatMap(({ leftOut }, at) => (leftOut ? at : []))
  expect(body.length).toBeLessThan(16 * 1024 * 1024)
  expect(leftOut).toEqual([1, 2, 3, 4, 5, 6, 7, 8])
})

describe('sending a conversation again', () => {
  const WHOLE = chat(
    'Plan a trip',
    'Where to?',
    'Rome',
    'By train?',
    'yes',
    'In May?',
    'yes',
    'Done',
  )

  it.each([
    ['whole', (end) => WHOLE.slice(0, end)],
    ['as its last four messages', (end) => WHOLE.slice(Math.max(0, end - 4), end)],
    ['as only what is new', (end) => WHOLE.slice(end - 1, end)],
  ])('%s stores each turn once, also a repeated "yes"', async (_, part) => {
    const memory = (await openStore()).owner(ALICE)
    for (let end = 1; end <= WHOLE.length; end++) {
      expect(await memory.capture(part(end), THREAD)).toMatchObject({ stored: 1 })
      expect(await memory.capture(part(end), THREAD)).toMatchObject({ stored: 0 })
    }
    expect((await turnsOf(memory)).map((turn) => turn.split(': ')[1])).toEqual(
      WHOLE.map(({ content }) => content),
    )
  })

  it('stores an edited or regenerated turn, and a summary of the start, once', async () => {
    const memory = (await openStore()).owner(ALICE)
    await memory.capture(WHOLE, THREAD)
    const edited = WHOLE.with(2, user('Milan')).with(7, assistant('Booked'))
    const summed = [user('So far: a trip'), ...WHOLE.slice(3)]
    const stored = []
    for (const messages of [edited, edited, summed, summed, WHOLE.slice(0, 3)])
      stored.push((await memory.capture(messages, THREAD)).stored)
    expect(stored).toEqual([2, 0, 1, 0, 0])
  })

  it('is another conversation in another thread or scope, or if the caller says so', async () => {
    const { owner } = await openStore()
    await owner(ALICE).capture(WHOLE, THREAD)
    const again = [
      await owner(ALICE).capture(WHOLE, { thread: 'other' }),
      await owner({ user: 'bob' }).capture(WHOLE, THREAD),
      await owner(ALICE).capture(WHOLE, { ...THREAD, append: true }),
    ]
    expect(again.map(({ stored }) => stored)).toEqual([8, 8, 8])
  })

  it('without the results of tools that were kept before doubles nothing', async () => {
    const memory = (await openStore()).owner(ALICE)
    const withResults = WHOLE.flatMap((one, at) => [one, { role: 'tool', content: `Result ${at}` }])
    await memory.capture(withResults, { ...THREAD, tools: 'external' })
    const latest = [...withResults.slice(4), user('Thanks')]
    expect(await memory.capture(latest, THREAD)).toMatchObject({ stored: 1, known: 6 })
  })

  it('many times at once stores it once', async () => {
    const { owner, agent } = await openStore()
    const handles = [owner(ALICE), agent(ALICE), owner(ALICE), agent(ALICE)]
    await Promise.all(handles.map((memory) => memory.capture(WHOLE, THREAD)))
    expect(await turnsOf(handles[0])).toHaveLength(WHOLE.length)
  })

  it('knows a turn whose secret was taken out', async () => {
    const memory = (await openStore()).owner(ALICE)
    const messages = chat('export DB_PASSWORD=fake-8841', 'Noted')
    expect(await memory.capture(messages, THREAD)).toMatchObject({ redacted: ['password'] })
    expect(await memory.capture(messages, THREAD)).toMatchObject({ stored: 0, known: 2 })
  })

  it('does not bring back an erased turn, or double the others', async () => {
    const memory = (await openStore()).owner(ALICE)
    const { ids } = await memory.capture(WHOLE, THREAD)
    await memory.forget({ ids: [ids[0], ids[2]] })
    const result = await memory.capture([...WHOLE, user('Thanks')], THREAD)
    expect(result).toMatchObject({ stored: 1, known: 6, erased: 2 })
  })

  it.each([true, false])(
    'doubles no answer whose questions were erased, with block %s',
    async (block) => {
      const memory = (await openStore()).owner(ALICE)
      const { ids } = await memory.capture(WHOLE.slice(0, 4), THREAD)
      await memory.forget({ ids: [ids[0], ids[2]], block })
      for (const _ of 'ab') await memory.capture(WHOLE.slice(0, 4), THREAD)
      expect(await turnsOf(memory)).toHaveLength(block ? 2 : 4)
    },
  )

  it('with a second speaker stores only what that one said', async () => {
    const memory = (await openStore()).owner()
    const messages = [{ ...user('Hi'), name: 'Ada' }, assistant('Hello')]
    await memory.capture(messages, THREAD)
    const more = [...messages, { ...user('Me too'), name: 'Bob' }]
    expect(await memory.capture(more, THREAD)).toMatchObject({ stored: 1, others: 1 })
  })

  it('with what was recalled in it adds nothing, however often', async () => {
    const { store, owner } = await openStore()
    const memory = owner(ALICE)
    await memory.capture([user('I live in Lyon')], THREAD)
    await store.ready()
    const before = await memory.list()
    for (let round = 0; round < 20; round++) {
      const bundle = await memory.recall('live Lyon')
      const echoes = [
        user(`${bundle.text}\n\nI live in Lyon`),
        assistant((await memory.profile()).text),
        user(bundle.text.slice(0, -30)),
        { role: 'tool', content: JSON.stringify(bundle) },
        user(JSON.stringify(bundle)),
      ]
      expect(await memory.capture(echoes, THREAD)).toMatchObject({ stored: 0, skipped: 4 })
    }
    await store.ready()
    expect(await memory.list()).toEqual(before)
  })
})

it('takes a later part that begins as the thread does for what it is', async () => {
  const memory = (await openStore()).owner()
  const said = ['Hello', 'One', 'Yes', 'Hello', 'Two', 'Three']
  await memory.capture(said, { thread: 'chat' })
  const later = [...said.slice(3), 'Yes']
  expect(await memory.capture(later, { thread: 'chat' })).toMatchObject({ known: 3, stored: 1 })
})

it("keeps a tool's result whose data has a field named type or text", async () => {
  const memory = (await openStore()).owner()
  const results = [
    { type: 'invoice', value: 30 },
    [{ type: 'flight', to: 'Oslo' }],
    { text: 'Hi', from: 'Ann' },
  ]
  await memory.capture(
    results.map((content) => ({ role: 'tool', content })),
    { thread: 'chat', tools: 'external' },
  )
  expect((await memory.list()).items.map(({ text }) => JSON.parse(text)).reverse()).toEqual(results)
})

it('has its outbox emptied, although its turns take numbers between those of the events', async () => {
  const { owner, address } = await openStore({ background: false })
  for (const round of [1, 2, 3]) {
    const turns = Array.from({ length: 100 }, (_, at) => user(`Turn ${at} of round ${round}`))
    await owner(ALICE).capture(turns, { thread: `chat-${round}` })
  }
  expect(await rowsIn(address, 'memory', 'outbox')).toBe(0)
})
