import { describe, expect, it } from 'vitest'
import { ModelFailure, RateLimited } from '../../src/core/models/failure.ts'
import { jsonWithin } from '../../src/integrations/models/json-within.ts'
import { linesOf, listening } from '../support/extraction.ts'

/** A store whose language model gives these answers in turn. A function is given the prompt. */
async function answering(answers, more = {}) {
  const prompts = []
  async function complete(prompt) {
    prompts.push(prompt)
    const answer = answers.shift() ?? []
    if (answer instanceof ModelFailure) throw answer
    return typeof answer === 'string'
      ? answer
      : JSON.stringify({ claims: typeof answer === 'function' ? answer(prompt.prompt) : answer })
  }
  return {
    prompts,
    ...(await listening({ models: { extractor: { name: 'mock', complete, ...more } } })),
  }
}

const idOf = (prompt, value) => new RegExp(`(f\\d+) .*"${value}"`).exec(prompt)[1]
const claim = (quote, key, value, more) => ({ quote, key, value, ...more })

describe('a language model as the extractor', () => {
  it("reads the user's turns of a capture in one call, with the turns before, the facts and the instructions", async () => {
    const answers = [
      [claim('Lyon', 'home.city', 'Lyon')],
      [claim('kiwi', 'allergies', 'kiwi', { message: 1 })],
    ]
    const { prompts, say, value } = await answering(answers, {
      instructions: 'Keep only travel facts.',
    })
    await say('I am in Lyon', { thread: 'a' })
    await say('I am a spy', { thread: 'a', private: true })
    await say(['hello', { role: 'assistant', content: 'Any allergies?' }, 'kiwi'], {
      thread: 'a',
      append: true,
    })
    expect(prompts).toHaveLength(2)
    expect(prompts[1].system).toContain('Keep only travel facts.')
    expect(prompts[1].prompt).toMatch(
      /f1 "home.city": "Lyon".*"I am in Lyon".*Message 1: "hello".*"Any allergies\?".*Message 2: "kiwi"/s,
    )
    expect(prompts[1].prompt).not.toContain('spy')
    expect(await value('allergies')).toBe('kiwi')
  })

  it('adds a value, unless it replaces or ends one by its id', async () => {
    const { say, value, clock } = await answering([
      [claim('soy', 'allergies', 'soy')],
      (prompt) => [claim('peanuts', 'allergies', 'peanuts', { replaces: idOf(prompt, 'soy') })],
      [claim('shellfish', 'allergies', 'shellfish')],
      (prompt) => [claim('cashews', 'allergies', 'cashews', { replaces: idOf(prompt, 'peanuts') })],
      (prompt) => [
        claim('prawns', 'allergies', 'prawns', {
          replaces: idOf(prompt, 'shellfish'),
          ended: true,
        }),
      ],
    ])
    const values = []
    for (const [day, text] of [
      'soy',
      'it is peanuts',
      'shellfish too',
      'it is cashews',
      'prawns are fine',
    ].entries()) {
      clock.set(`2026-07-0${day + 1}T00:00Z`)
      await say(text)
      values.push([await value('allergies')].flat().sort().join())
    }
    expect(values).toEqual(['soy', 'peanuts', 'peanuts,shellfish', 'cashews,shellfish', 'cashews'])
  })

  it.each([
    ['Me he mudado y ahora vivo en Sevilla con mi perro', 'home.city', 'Sevilla', true],
    ['dont call before 2pm', 'contact.time', 'after 2pm', true],
    ['dont call before 2pm', 'contact.earliest', '2pm', true],
    ["I can't take calls before 2pm", 'contact.earliest', '2pm', true],
    ["I don't have a dog", 'pets', 'dog', false],
    ["I don't live in Paris", 'home.city', 'Paris', false],
  ])('of %j, counts %s = %s at once: %s', async (text, key, said, counts) => {
    const { say, value } = await answering([[claim(text, key, said)]])
    await say(text)
    expect(await value(key)).toBe(counts ? said : undefined)
  })

  it('gives no turn up for a rate limit, and keeps the statements meanwhile', async () => {
    const limits = Array.from({ length: 40 }, () => new RateLimited('UNAVAILABLE', 'too many', 0))
    const { store, memory, value } = await answering([
      ...limits,
      [claim('asthma', 'conditions', 'asthma')],
    ])
    await memory.capture(['I have asthma'], { thread: 'a' })
    await store.ready().catch(() => {})
    expect(linesOf(await memory.profile())).toEqual(['I have asthma'])
    for (let round = 0; round < 20; round++) await store.ready().catch(() => {})
    expect(await value('conditions')).toBe('asthma')
  })

  it('reads each turn alone when it cannot answer for them together', async () => {
    const { say, value } = await answering([
      ...Array(6).fill('I refuse'),
      [claim('Lyon', 'home.city', 'Lyon')],
    ])
    await say(['something it declines', 'Lyon is home'])
    expect(await value('home.city')).toBe('Lyon')
  })

  it('lets no new turn join one that has failed', async () => {
    const { memory, store, prompts } = await answering([
      new ModelFailure('UNAVAILABLE', 'It is down.'),
    ])
    await memory.capture(['first words'], { thread: 'a' })
    await store.ready().catch(() => {})
    await memory.capture(['later words'], { thread: 'a', append: true })
    await store.ready()
    expect(prompts.map(({ prompt }) => prompt.includes('later words'))).toEqual([
      false,
      false,
      true,
    ])
  })

  it('reads an imported note, which is in the third person', async () => {
    const { store, memory, value } = await answering([
      [claim('lives in Porto', 'home.city', 'Porto')],
    ])
    await memory.remember({ text: 'She lives in Porto', origin: 'agent' })
    await memory.reprocess({ unread: true })
    await store.ready()
    expect(await value('home.city')).toBe('Porto')
  })
})

it.each([
  'Sure [see below]: {"claims": [1]} Hope that helps {smile}',
  'Maybe {"claims": [2]}? No.</think>```json\n{"claims": [1]}\n```',
  'An open { brace, and a "quote\n{"claims": [1]}',
])('finds the JSON in %j', (answer) => {
  expect(jsonWithin(answer)).toEqual([{ claims: [1] }])
})
