import {
  createEvent,
  createSession,
  InMemorySessionService,
  LlmAgent,
  LOAD_MEMORY,
  Runner,
} from '@google/adk'
import { expect, it } from 'vitest'
import { AsknownMemoryService, CapturePlugin } from '../../src/adk.ts'
import { texts } from '../support/store.ts'
import { modelOf } from './frameworks/adk.ts'
import { Script } from './frameworks/script.ts'
import { localUsers } from './frameworks/users.ts'

it('takes all of a long session that is added at its end, with its dates', async () => {
  const { memoryOf } = await localUsers()
  const timestamp = Date.parse('2026-03-01')
  const events = Array.from({ length: 150 }, (_, at) =>
    createEvent({
      author: 'user',
      timestamp,
      content: { role: 'user', parts: [{ text: `Parcel P${at}` }] },
    }),
  )
  const user = { appName: 'shop', userId: 'alice' }
  const service = new AsknownMemoryService(({ userId }) => memoryOf(userId))
  await service.addSessionToMemory(createSession({ id: 'chat', ...user, events }))
  const { memories } = await service.searchMemory({ ...user, query: 'P0' })
  expect(memories[0].content.parts[0].text).toMatch(/2026-03-01.*\n> Parcel P0/)
})

it('refuses one handle for all users', async () => {
  const { memoryOf } = await localUsers()
  expect(() => new AsknownMemoryService(memoryOf('alice'))).toThrow('every user')
})

it('captures after a transfer to another agent, and nothing of the tool that loads memory', async () => {
  const { memoryOf } = await localUsers()
  const script = new Script()
  const model = modelOf(script)
  const subAgents = [new LlmAgent({ name: 'billing', model, tools: [LOAD_MEMORY] })]
  const sessionService = new InMemorySessionService()
  const runner = new Runner({
    ...{ appName: 'shop', sessionService, plugins: [new CapturePlugin()] },
    agent: new LlmAgent({ name: 'front', model, subAgents }),
    memoryService: new AsknownMemoryService(({ userId }) => memoryOf(userId)),
  })
  const { id: sessionId, userId } = await sessionService.createSession({
    appName: 'shop',
    userId: 'alice',
  })
  script.willCall('transfer_to_agent', { agentName: 'billing' })
  script.willCall('load_memory', { query: 'zebra' })
  for (const text of ['About my bill', 'It is too high'])
    for await (const _ of runner.runAsync({
      userId,
      sessionId,
      newMessage: { role: 'user', parts: [{ text }] },
    }));
  const said = texts(await memoryOf('alice').list())
  expect(said).toContain('It is too high')
  expect(script.last).toContain('"memories"')
  expect(said.join()).not.toContain('memories')
})
