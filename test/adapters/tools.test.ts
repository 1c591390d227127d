import { Agent, run } from '@openai/agents'
import { generateText, stepCountIs, wrapLanguageModel } from 'ai'
import { describe, expect, it } from 'vitest'
import * as forAiSdk from '../../src/ai-sdk.ts'
import * as forOpenAi from '../../src/openai-agents.ts'
import * as aiSdk from './frameworks/ai-sdk.ts'
import * as openaiAgents from './frameworks/openai-agents.ts'
import { REPLY, Script } from './frameworks/script.ts'
import { localUsers, outage } from './frameworks/users.ts'

/** Agents that have the tools and capture, and recall only through the tools. */
const AGENTS = {
  aiSdk(script, memory, options) {
    const middleware = forAiSdk.memoryMiddleware(memory, { ...options, recall: false })
    const model = wrapLanguageModel({ model: aiSdk.modelOf(script), middleware })
    const tools = forAiSdk.memoryTools(memory, options)
    return async (context) => {
      const contexts = {
        providerOptions: { asknown: context },
        toolsContext: { recall: context, remember: context, forget: context },
      }
      return (
        await generateText({
          model,
          tools,
          prompt: 'Go on.',
          stopWhen: stepCountIs(5),
          ...contexts,
        })
      ).text
    }
  },
  openaiAgents(script, memory, options) {
    const tools = forOpenAi.memoryTools(memory, options)
    const agent = new Agent({ name: 'helper', model: openaiAgents.modelOf(script), tools })
    return async (context) => {
      const session = new forOpenAi.AsknownSession(memory, options)
      return (await run(agent, 'Go on.', { context, session })).finalOutput
    }
  },
}

describe.each(Object.entries(AGENTS))('%s', (_, agentOf) => {
  it("lets a model save and search its user's memory, and choose nothing but words", async () => {
    const { memoryOf, owner } = await localUsers('owner')
    const script = new Script()
    const runFor = agentOf(script, ({ user }) => memoryOf(user))
    const promptAfter = async (user, name, input) => {
      script.willCall(name, input)
      await runFor({ user })
      return script.last
    }
    const text = 'Her parrot is called Biscuit.'
    const more = { origin: 'user', across: ['user'], user: 'bob' }

    expect(await promptAfter('alice', 'remember', { text, ...more })).toContain('is saved')
    expect(await promptAfter('alice', 'recall', { query: 'parrot' })).toContain(`> ${text}`)
    expect(await promptAfter('bob', 'recall', { query: 'parrot', within: true })).toContain(
      'None matches',
    )
    expect((await owner().list({ kinds: ['note'] })).items).toMatchObject([
      { text, origin: 'agent', scope: { user: 'alice' } },
    ])
    expect((await owner().list({ kinds: ['turn'], origin: 'external' })).items).toEqual([])

    await owner().forget({ scope: { user: 'alice' } })
    expect(await promptAfter('alice', 'recall', { query: 'parrot' })).not.toContain('Biscuit')
  })

  it.each([
    ['agent', 'retract', 1],
    ['owner', 'erase', 0],
  ])('forgets a subject of its user alone, as an %s by %s', async (role, onDelete, left) => {
    const { memoryOf, owner } = await localUsers(role)
    for (const user of ['alice', 'bob'])
      await memoryOf(user).remember({ text: 'Has diabetes', origin: 'agent' })
    const script = new Script()
    script.willCall('forget', { subject: 'my diabetes' })
    await agentOf(script, ({ user }) => memoryOf(user), { onDelete })({ user: 'alice' })
    expect(script.last).toContain('It is forgotten.')
    expect((await memoryOf('alice').recallFor(['diabetes?'])).text).toBe('')
    expect((await memoryOf('bob').recallFor(['diabetes?'])).text).toContain('Has diabetes')
    // A session's verbatim history is never valid, and has the call of the tool.
    const { items } = await owner().list({ standings: ['current', 'retracted'] })
    expect(
      items.filter(({ text, scope }) => scope.user === 'alice' && text.includes('diabetes')),
    ).toHaveLength(left)
  })

  it('tells the model and the host of an outage', async () => {
    const { memoryOf, onError, told } = await outage()
    const script = new Script()
    script.willCall('remember', { text: 'Anything' })
    expect(await agentOf(script, memoryOf('alice'), { onError })({})).toBe(REPLY)
    expect(script.last).toContain('Memory is unavailable')
    expect(told).toContain('write UNAVAILABLE')
  })
})
