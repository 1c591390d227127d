import { appendFileSync, copyFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { everything, openStore, scratchFolder } from '../support/store.ts'

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

/** A host in this process, with a home of its own. Each step takes a second. */
async function host({ isDated }) {
  const home = scratchFolder()
  for (const name of ['HOME', 'XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, home)
  vi.resetModules()
  const { answer } = await import('../../src/surfaces/hooks/answer.ts')
  const { Bookmark } = await import('../../src/surfaces/hooks/bookmark.ts')
  const { wasOffFor } = await import('../../src/integrations/machine/pauses.ts')
  const { Conversation } = await import('../../src/surfaces/hooks/conversation.ts')
  const { cacheFolder } = await import('../../src/integrations/machine/cache.ts')
  const { Switches } = await import('../../src/integrations/machine/switches.ts')
  const { location, owner } = await openStore()
  vi.useFakeTimers({ toFake: ['Date'] })
  const tick = () => vi.setSystemTime(Date.now() + 1000)
  const switches = new Switches(location)
  const identity = { actor: 'host', role: 'agent', scope: { project: 'shop' }, checkout: home }
  const client = { address: { location }, migrate: true, identity, allowTime() {} }
  const at = { session: 's', file: 's', cwd: 'shop' }
  const path = () => join(home, `${at.file}.jsonl`)

  const hook = async (hook_event_name, fields = {}) => {
    const event = { hook_event_name, session_id: at.session, transcript_path: path(), ...fields }
    const wasOff = wasOffFor(switches, at.cwd, (folder) => folder)
    const bookmark = new Bookmark(location, event, wasOff)
    if (!switches.isOn(at.cwd)) return bookmark.passOver()
    const occasion = { event, client, bookmark, conversation: new Conversation(location, event) }
    await answer(occasion, () => import('../../src/surfaces/hooks/writes.ts'))
  }
  const say = (type, word) => {
    tick()
    const message = { content: `We decided to buy ${word}.` }
    const timestamp = isDated ? new Date().toISOString() : undefined
    appendFileSync(path(), `${JSON.stringify({ type, message, timestamp, cwd: at.cwd })}\n`)
  }
  const prompt = async (word) => {
    await hook('UserPromptSubmit')
    say('user', word)
  }
  const stop = (word) => hook('Stop', { last_assistant_message: `We decided to buy ${word}.` })
  return {
    ...{ at, hook, say, prompt, stop, location },
    async turn(word) {
      await prompt(word)
      say('assistant', word)
      await stop(word)
    },
    set(isOn, project = 'shop') {
      tick()
      switches.set(project, isOn)
    },
    /** Goes on in another transcript, and gives what writes the copy. */
    branch(session = 't') {
      const original = path()
      Object.assign(at, { session, file: 't' })
      return () => copyFileSync(original, path())
    },
    dropCache: () => rmSync(cacheFolder('conversations'), { recursive: true }),
    captured: async () =>
      [
        ...new Set((await everything(owner().list)).map(({ text }) => /buy (\w+)/.exec(text)[1])),
      ].sort(),
  }
}

const WAYS_ON = {
  ...Object.fromEntries(
    ['fork', 'resume', 'clear', 'startup', 'compact', 'unheard-of'].map((source) => [
      `a copy that starts as ${source}`,
      async ({ branch, hook }) => {
        branch()()
        await hook('SessionStart', { source })
      },
    ]),
  ),
  async 'a fork that is written after its start'({ branch, hook }) {
    const write = branch()
    await hook('SessionStart', { source: 'fork' })
    write()
  },
  'a copy whose start was missed': ({ branch }) => branch()(),
  'a copy under the same id': ({ branch }) => branch('s')(),
  'the same transcript with no cache': ({ dropCache }) => dropCache(),
  "a subagent's Stop": ({ hook }) => hook('Stop', { agent_id: 'a' }),
  async 'a copy that ends at once'({ branch, hook }) {
    branch()()
    await hook('SessionEnd', { last_assistant_message: 'We decided to buy secret.' })
  },
}

describe.each([true, false])('a pause (messages have times: %s)', (isDated) => {
  it.each(Object.keys(WAYS_ON))('is left out of %s, and the next turn is not', async (way) => {
    const one = await host({ isDated })
    await one.hook('SessionStart', { source: 'startup' })
    one.set(false)
    await one.turn('secret')
    one.set(true)
    await WAYS_ON[way](one)
    await one.turn('hats')
    expect(await one.captured()).toEqual(['hats'])
  })

  it('covers the rest of its turn, through tools, a compaction and a late last message', async () => {
    const { set, prompt, hook, say, stop, turn, captured } = await host({ isDated })
    await turn('caps')
    set(false)
    await prompt('secret')
    set(true)
    await hook('PostToolUse')
    await hook('SessionStart', { source: 'compact' })
    say('assistant', 'more')
    await stop('closing')
    await hook('UserPromptSubmit')
    say('assistant', 'closing')
    say('user', 'hats')
    await stop('hats')
    expect(await captured()).toEqual(['caps', 'hats'])
  })

  it('covers a turn in which only a subagent met it', async () => {
    const { set, prompt, hook, say, stop, captured } = await host({ isDated })
    await prompt('secret')
    set(false)
    await hook('PostToolUse', { agent_id: 'a' })
    say('assistant', 'more')
    set(true)
    await stop('closing')
    expect(await captured()).toEqual([])
  })

  it('of another project covers just what was said there', async () => {
    const { at, set, say, stop, captured } = await host({ isDated })
    set(false, 'blog')
    at.cwd = 'blog'
    say('user', 'secret')
    at.cwd = 'shop'
    say('user', 'hats')
    await stop('caps')
    expect(await captured()).toEqual(['caps', 'hats'])
  })
})

it('goes by the times of messages where no hook ran, also after many more switches', async () => {
  const { set, say, hook, captured } = await host({ isDated: true })
  await hook('SessionStart', { source: 'startup' })
  set(false)
  say('user', 'secret')
  for (let count = 0; count < 120; count++) set(true)
  say('assistant', 'more')
  say('user', 'hats')
  await hook('Stop')
  expect(await captured()).toEqual(['hats'])
})

it('takes switches with no history to have been off until they were written', async () => {
  const { location, say, hook, captured } = await host({ isDated: true })
  vi.setSystemTime(Date.now() - 60_000)
  say('user', 'secret')
  writeFileSync(join(location, 'switches.json'), '{"isOnByDefault":true,"projects":{}}')
  vi.setSystemTime(Date.now() + 600_000)
  say('user', 'hats')
  await hook('Stop')
  expect(await captured()).toEqual(['hats'])
})
