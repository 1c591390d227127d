import { generateText, simulateReadableStream, streamText, wrapLanguageModel } from 'ai'
import { MockLanguageModelV4 } from 'ai/test'
import { expect, it } from 'vitest'
import { memoryMiddleware } from '../../src/ai-sdk.ts'
import { texts } from '../support/store.ts'
import { modelOf } from './frameworks/ai-sdk.ts'
import { Script } from './frameworks/script.ts'
import { localUsers } from './frameworks/users.ts'

it('puts memories after the instructions, and keeps its own options from the provider', async () => {
  const { memoryOf } = await localUsers()
  await memoryOf('alice').remember('The kayak is red.')
  const inner = modelOf(new Script())
  await generateText({
    model: wrapLanguageModel({
      model: inner,
      middleware: memoryMiddleware(({ user }) => memoryOf(user)),
    }),
    instructions: 'Be brief.',
    prompt: 'My kayak?',
    providerOptions: { asknown: { user: 'alice' }, other: { effort: 'low' } },
  })
  const [{ prompt, providerOptions }] = inner.doGenerateCalls
  expect(providerOptions).toEqual({ other: { effort: 'low' } })
  expect(prompt).toMatchObject([
    { role: 'system', content: 'Be brief.' },
    { role: 'system', content: expect.stringContaining('> The kayak is red.') },
    { role: 'user' },
  ])
})

it('captures the question of a reply that broke off, and not the reply', async () => {
  const memory = (await localUsers()).memoryOf('alice')
  const chunks = [
    { type: 'text-start', id: 'reply' },
    { type: 'text-delta', id: 'reply', delta: 'It is safe to' },
    { type: 'error', error: new Error('overloaded') },
  ]
  const broken = new MockLanguageModelV4({
    doStream: { stream: simulateReadableStream({ chunks }) },
  })
  const model = wrapLanguageModel({ model: broken, middleware: memoryMiddleware(memory) })
  await streamText({ model, prompt: 'Is it safe?', onError() {} }).consumeStream()
  expect(texts(await memory.list())).toEqual(['Is it safe?'])
})

it('captures the question of a stream that is cancelled', async () => {
  const memory = (await localUsers()).memoryOf('alice')
  const endless = new MockLanguageModelV4({ doStream: { stream: new ReadableStream() } })
  const model = wrapLanguageModel({ model: endless, middleware: memoryMiddleware(memory) })
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Is it safe?' }] }]
  await (await model.doStream({ prompt })).stream.cancel()
  expect(texts(await memory.list())).toEqual(['Is it safe?'])
})
