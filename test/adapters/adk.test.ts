import { createEvent, createSession } from '@google/adk'
import { expect, it } from 'vitest'
import { AsknownMemoryService } from '../../src/adk.ts'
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
