import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { Outbox } from '../../src/outbox.ts'
import { HAS_FILE_MODES, HAS_SIGNALS } from '../support/platform.ts'
import { openServer } from '../support/server.ts'
import { failure, scratchFolder, texts } from '../support/store.ts'

const ALICE = { user: 'alice' }
const HOUR = 3_600_000
const WRITER = fileURLToPath(new URL('../support/outbox-writer.js', import.meta.url))
const tick = () => new Promise((resolve) => setTimeout(resolve, 5))

/** An outbox whose line to the server can be cut, before a request or after it. */
async function setUp(options) {
  const server = await openServer(options)
  const { token, id } = await server.issue()
  const folder = join(scratchFolder(), 'outbox')
  const line = { state: 'up', sent: [] }
  const cut = () => Promise.reject(new TypeError('fetch failed'))
  const through = async (url, init) => {
    if (line.state === 'down') return cut()
    line.sent.push(init.body)
    const response = await fetch(url, init)
    return line.state === 'deaf' && init.body ? cut() : response
  }
  const reopen = (more) => {
    const outbox = new Outbox({
      url: server.url,
      token,
      folder,
      fetch: through,
      retries: 0,
      ...more,
    })
    onTestFinished(() => outbox.close())
    return outbox
  }
  const onDisk = () =>
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.json'))
      .map((file) => readFileSync(join(folder, file), 'utf8'))
      .join()
  const outbox = reopen()
  await outbox.flush()
  const flush = () => {
    line.state = 'up'
    return outbox.flush()
  }
  return {
    ...server,
    token,
    id,
    folder,
    line,
    reopen,
    onDisk,
    outbox,
    flush,
    memory: outbox.connect({ scope: ALICE }),
  }
}

describe('while the server is there', () => {
  it('gives its answers, and keeps nothing', async () => {
    const { memory, onDisk } = await setUp()
    expect(await memory.remember('canary')).toMatchObject({ outcome: 'stored' })
    expect(await memory.remember('canary')).toMatchObject({ outcome: 'duplicate' })
    await failure(memory.retract('nothing'), 'NOT_FOUND')
    expect(onDisk()).not.toContain('canary')
  })
})

describe('while the server is away', () => {
  it('queues writes for its user alone, refuses bad ones, and fails reads', async () => {
    const { memory, line, outbox, folder } = await setUp()
    line.state = 'down'
    expect(await memory.remember('Later')).toMatchObject({ outcome: 'queued', queued: true })
    await failure(memory.remember({ text: 'x', kind: 'rumour' }), 'INVALID_INPUT')
    await failure(memory.recall('later'), 'UNAVAILABLE')
    await failure(outbox.flush(), 'UNAVAILABLE')
    expect(outbox.pending).toBe(1)
    if (HAS_FILE_MODES) expect(statSync(folder).mode & 0o077).toBe(0)
  })

  it('queues and closes while a delivery hangs, and while no token can be had', async () => {
    const { outbox, reopen } = await setUp()
    await outbox.close()
    const offline = reopen({ token: () => Promise.reject(new Error('offline')) })
    expect(await offline.connect().remember('One')).toMatchObject({ queued: true })
    await offline.close()
    const hanging = vi.fn(async (_, { signal }) => {
      if (!signal.aborted) await once(signal, 'abort')
      throw signal.reason
    })
    const stuck = reopen({ fetch: hanging, timeout: HOUR })
    await vi.waitFor(() => expect(hanging).toHaveBeenCalled(), 60_000)
    expect(await stuck.connect().remember('Two')).toMatchObject({ queued: true })
    await stuck.close()
    expect(stuck.pending).toBe(2)
  })

  it('keeps the order of writes made at once, and delivers them by itself', async () => {
    const { memory, line, outbox, owner } = await setUp()
    line.state = 'down'
    const values = Array.from({ length: 20 }, (_, n) => n)
    await Promise.all(
      values.map((value) => memory.remember({ text: `${value}`, claims: [{ key: 'n', value }] })),
    )
    line.state = 'up'
    await vi.waitFor(() => expect(outbox.pending).toBe(0), 100_000)
    expect(texts(await owner().list()).reverse()).toEqual(values.map(String))
    expect((await memory.fact('n')).value).toBe(19)
  })

  it('lets later writes and reads name a queued memory', async () => {
    const { memory, line, outbox, reopen } = await setUp()
    line.state = 'down'
    const [port, host] = await memory.rememberAll(['Port 80', 'Host a'])
    const fixed = await memory.correct(port.id, { text: 'Port 81', cites: [host.id] })
    await memory.relate(fixed.id, 'depends_on', host.id)
    expect(await memory.retract(host.id)).toEqual({
      id: host.id,
      standing: 'pending',
      queued: true,
    })
    line.state = 'up'
    expect(await memory.get(fixed.id)).toMatchObject({
      text: 'Port 81',
      standing: 'stale',
      id: outbox.idOf(fixed.id),
    })
    expect(await reopen().connect().get(port.id)).toMatchObject({ standing: 'retracted' })
  })

  it('dates a write when it was made, so that it does not overrule what was said since', async () => {
    const { memory, line, owner } = await setUp()
    const city = (value) => ({ text: `Lives in ${value}`, claims: [{ key: 'city', value }] })
    line.state = 'down'
    await memory.remember(city('Paris'))
    await tick()
    await owner(ALICE).remember(city('Berlin'))
    line.state = 'up'
    expect((await memory.fact('city')).value).toBe('Berlin')
  })

  it('does not repeat a write whose answer was lost, however late it is sent again', async () => {
    let ahead = 0
    const { memory, line, flush, owner } = await setUp({
      clock: () => new Date(Date.now() + ahead),
    })
    line.state = 'deaf'
    expect(await memory.remember({ text: 'Hello', kind: 'turn' })).toMatchObject({ queued: true })
    ahead = 30 * 24 * HOUR
    await owner().upkeep()
    expect(await flush()).toMatchObject({ delivered: 1 })
    expect(texts(await owner().list())).toEqual(['Hello'])
  })
})

describe('an erasure', () => {
  it.each([0, HOUR, -HOUR])(
    'of the scope drops what was written before it, unsent, with clocks %i ms apart',
    async (skew) => {
      const { memory, outbox, line, flush, owner, onDisk } = await setUp({
        clock: () => new Date(Date.now() + skew),
      })
      line.state = 'down'
      await memory.remember({ text: 'canary', across: ['user'] })
      await outbox.connect({ scope: { user: 'bob' } }).remember('His')
      vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + 60_000 })
      onTestFinished(() => vi.useRealTimers())
      await owner().forget({ scope: ALICE })
      vi.setSystemTime(Date.now() + 60_000)
      await memory.remember('She is back')
      expect(await flush()).toEqual({ delivered: 2, dropped: 1, refused: 0 })
      expect(texts(await owner().list())).toEqual(['She is back', 'His'])
      expect(line.sent.join() + onDisk()).not.toContain('canary')
    },
  )

  it('of a memory drops what rests on it, unsent, and its own text', async () => {
    const { memory, line, flush, owner, onDisk } = await setUp()
    const { id } = await memory.remember('Her diagnosis')
    line.state = 'down'
    const summary = await memory.remember({ text: 'canary', cites: [id] })
    await memory.remember({ text: 'canary again', cites: [summary.id] })
    await memory.correct(id, 'canary, corrected')
    await memory.remember('Her diagnosis')
    await owner().forget({ ids: [id] })
    expect(await flush()).toEqual({ delivered: 0, dropped: 4, refused: 0 })
    expect(line.sent.join() + onDisk()).not.toContain('canary')
    expect(onDisk()).not.toContain('diagnosis')
  })

  it('of a person empties the outbox of their token', async () => {
    const { issue, reopen, line, owner, onDisk } = await setUp()
    const hers = reopen({ token: (await issue({ scope: ALICE })).token })
    line.state = 'down'
    await hers.connect().remember('canary')
    await owner().person.erase('alice')
    line.state = 'up'
    await hers.flush()
    expect(onDisk()).not.toContain('canary')
  })

  it('leaves the end of a dependence on what it erased', async () => {
    const { memory, line, owner } = await setUp()
    const [one, other] = await memory.rememberAll(['Use the cache', 'Redis is up'])
    await memory.relate(one.id, 'depends_on', other.id)
    await owner().forget({ ids: [other.id] })
    line.state = 'down'
    await memory.unrelate(one.id, 'depends_on', other.id)
    line.state = 'up'
    expect((await memory.get(one.id)).standing).toBe('current')
  })

  it('takes from a batch only what it covers', async () => {
    const { memory, line, flush, owner, onDisk } = await setUp()
    const { id } = await memory.remember('Her diagnosis')
    line.state = 'down'
    const [, kept] = await memory.rememberAll([
      { text: 'canary', cites: [id] },
      'Her address',
      'Her diagnosis',
    ])
    await owner().forget({ ids: [id] })
    await flush()
    expect((await memory.get(kept.id)).text).toBe('Her address')
    expect(texts(await owner().list())).toEqual(['Her address'])
    expect(line.sent.join() + onDisk()).not.toContain('canary')
    expect(onDisk()).not.toContain('diagnosis')
  })
})

describe('nothing is lost', () => {
  it('when the server turns a write down, until that is discarded or erased', async () => {
    const { memory, line, flush, outbox, onDisk } = await setUp()
    line.state = 'down'
    for (const text of ['first canary', 'second canary'])
      await memory.remember({ text, replaces: 'nothing' })
    await memory.remember('Fine')
    expect(await flush()).toEqual({ delivered: 1, dropped: 0, refused: 2 })
    const [first] = outbox.refused()
    expect(first).toMatchObject({
      operation: 'remember',
      code: 'NOT_FOUND',
      request: { text: 'first canary' },
    })
    outbox.discard(first.name)
    expect(onDisk()).toMatch(/^(?!.*first).*second/)
    await memory.forget({ scope: ALICE })
    expect(onDisk()).not.toContain('canary')
  })

  it("when the token is revoked, and nothing goes out under another's name", async () => {
    const { memory, line, flush, owner, issue, id, reopen, outbox } = await setUp()
    line.state = 'down'
    await memory.remember('Mine')
    await owner().tokens.revoke(id)
    await failure(flush(), 'FORBIDDEN')
    await outbox.close()
    await failure(reopen({ token: (await issue({ actor: 'other' })).token }).flush(), 'CONFLICT')
    await reopen({ token: (await issue()).token }).flush()
    expect((await owner().list()).items).toMatchObject([{ text: 'Mine', actor: 'app' }])
  })

  it('when the folder changes hands while the server is away', async () => {
    const { line, owner, issue, reopen, outbox } = await setUp()
    await outbox.close()
    const { token } = await issue({ actor: 'bob' })
    line.state = 'down'
    const his = reopen({ token })
    await his.connect().remember('His')
    await his.close()
    line.state = 'up'
    const others = reopen()
    await failure(others.flush(), 'CONFLICT')
    expect(others.waiting()).toMatchObject([{ request: { text: 'His' } }])
    await reopen({ token }).flush()
    expect((await owner().list()).items).toMatchObject([{ text: 'His', actor: 'bob' }])
  })

  it('or held up when a proxy turns one write down', async () => {
    const { reopen, outbox, owner } = await setUp()
    await outbox.close()
    const walled = reopen({
      fetch: async (url, init) =>
        init.body?.includes('DROP')
          ? new Response('<h1>No</h1>', { status: 403 })
          : fetch(url, init),
    })
    for (const text of ['DROP TABLE is slow', 'Fine']) await walled.connect().remember(text)
    await walled.flush()
    expect(walled.refused()).toMatchObject([{ message: expect.stringContaining('HTTP 403') }])
    expect(texts(await owner().list())).toEqual(['Fine'])
  })

  it('or doubled when its processes are killed, and two deliver at once', async () => {
    const { url, token, folder, owner, outbox } = await setUp()
    await outbox.close()
    const run = async (task, count) => {
      const child = spawn(process.execPath, [WRITER, task, folder, url, token, count], {
        stdio: 'inherit',
      })
      const [code, signal] = await once(child, 'exit')
      return signal ?? code
    }
    const killed = HAS_SIGNALS ? 'SIGKILL' : 1
    expect(await run('queue', 40)).toBe(killed)
    for (const answers of [1, 3]) expect(await run('deliver', answers)).toBe(killed)
    expect(outbox.pending).toBe(38)
    expect(await Promise.all([run('deliver', 0), run('deliver', 0)])).toEqual([0, 0])
    expect(texts(await owner().list()).reverse()).toEqual(
      Array.from({ length: 40 }, (_, n) => `${n}`),
    )
  })
})
