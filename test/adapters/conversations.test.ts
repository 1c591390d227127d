import { describe, expect, it } from 'vitest'
import * as adk from './frameworks/adk.ts'
import * as aiSdk from './frameworks/ai-sdk.ts'
import * as langchain from './frameworks/langchain.ts'
import * as llamaindex from './frameworks/llamaindex.ts'
import * as openaiAgents from './frameworks/openai-agents.ts'
import { FORECAST, REPLY, Script } from './frameworks/script.ts'
import { localUsers, outage, remoteUsers } from './frameworks/users.ts'

const TOLD = 'My parrot is called Biscuit.'
const ASKED = 'What is my parrot called?'

const turnsOf = async (memory) =>
  (await memory.list({ kinds: ['turn'] })).items.map(({ text, origin }) => [origin, text]).reverse()

describe.each(Object.entries({ langchain, aiSdk, openaiAgents, adk, llamaindex }))(
  '%s',
  (_, { start }) => {
    it.each([
      ['a local handle', localUsers, false],
      ['a local handle, streaming', localUsers, true],
      ['a client', remoteUsers, false],
      ['a client, streaming', remoteUsers, true],
    ])(
      'carries what a user said to their next conversation, until it is erased: %s',
      async (_, users, stream) => {
        const { memoryOf, owner } = await users()
        const script = new Script()
        const say = start(script, memoryOf, { onError: expect.unreachable })
        const promptFor = async (user, thread, text) => {
          expect(await say({ user, thread, text, stream })).toBe(REPLY)
          return script.last
        }

        await promptFor('alice', 'one', TOLD)
        expect(await turnsOf(owner())).toEqual([
          ['agent', TOLD],
          ['agent', REPLY],
        ])
        expect(await promptFor('alice', 'two', ASKED)).toContain(`> ${TOLD}`)
        expect(script.last).toContain('Be brief.')
        expect(await promptFor('bob', 'three', ASKED)).not.toContain('Biscuit')
        await owner().forget({ scope: { user: 'alice' } })
        expect(await promptFor('alice', 'four', ASKED)).not.toContain('Biscuit')
      },
    )

    it.each([false, true])(
      'captures each turn once, and no result of a tool, nor what was recalled (streaming: %s)',
      async (stream) => {
        const { memoryOf, owner } = await localUsers('owner')
        await memoryOf('alice').remember(TOLD)
        const script = new Script()
        const say = start(script, memoryOf)
        script.willCall('weather')
        await say({ user: 'alice', thread: 'one', text: 'Can my parrot go outside?', stream })
        await say({ user: 'alice', thread: 'one', text: 'Then my parrot stays in.', stream })

        expect(script.prompts.map((prompt) => prompt.split('Biscuit').length - 1)).toEqual([
          1, 1, 1,
        ])
        expect(await turnsOf(owner())).toEqual([
          ['user', 'Can my parrot go outside?'],
          ['agent', REPLY],
          ['user', 'Then my parrot stays in.'],
          ['agent', REPLY],
        ])
        expect((await memoryOf('alice').recall(FORECAST)).text).not.toContain(FORECAST)
      },
    )

    it('saves the turns around a message that is too large, and tells the host', async () => {
      const { memoryOf, owner } = await localUsers()
      const told = new Set()
      const say = start(new Script(), memoryOf, { onError: ({ code }) => told.add(code) })
      for (const text of [TOLD, 'word '.repeat(56_000), ASKED])
        await say({ user: 'alice', thread: 'one', text })
      const saved = (await turnsOf(owner())).map(([, text]) => text)
      expect(saved.filter((text) => text !== REPLY)).toEqual([TOLD, ASKED])
      expect([...told]).toEqual(['TOO_LARGE'])
    })

    it('keeps results as the host says', async () => {
      const { memoryOf, owner } = await localUsers('owner')
      const script = new Script()
      script.willCall('weather')
      const say = start(script, memoryOf, { capture: { tools: 'tool' } })
      await say({ user: 'alice', thread: 'one', text: 'Any hail?' })
      expect(await turnsOf(owner())).toContainEqual(['tool', expect.stringContaining(FORECAST)])
    })

    it('keeps users apart who are served at once', async () => {
      const { memoryOf, owner } = await localUsers()
      const say = start(new Script(), memoryOf)
      const users = ['alice', 'bob', 'carol', 'dan']
      await Promise.all(users.map((user) => say({ user, thread: user, text: `This is ${user}.` })))
      for (const user of users)
        expect((await turnsOf(owner({ user }))).map(([, text]) => text)).toEqual([
          `This is ${user}.`,
          REPLY,
        ])
    })

    it.each([false, true])(
      'goes on without memory, and tells the host (streaming: %s)',
      async (stream) => {
        const { memoryOf, onError, told } = await outage()
        const say = start(new Script(), memoryOf, { onError })
        expect(await say({ user: 'alice', thread: 'one', text: ASKED, stream })).toBe(REPLY)
        expect(told).toEqual(expect.arrayContaining(['recall UNAVAILABLE', 'capture UNAVAILABLE']))
      },
    )
  },
)
