import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { Outbox } from '../../src/outbox.ts'
import { provider } from '../support/jwt.ts'
import { HAS_FILE_MODES, HAS_SIGNALS } from '../support/platform.ts'
import { bearing, openServer } from '../support/server.ts'
import { failure, scratchFolder, texts } from '../support/store.ts'

const ALICE = { user: 'alice' }
const HOUR = 3_600_000
const WRITER = fileURLToPath(new URL('../support/outbox-writer.js', import.meta.url))
const CARD = '4111 1111 1111 1111'
const tick = () => new Promise((resolve) => setTimeout(resolve, 5))
/** Longer than the steps in which any system counts its uptime. */
const pause = () =>
  new Promise((resolve) => setTimeout(resolve, process.platform === 'linux' ? 50 : 1100))

/** An outbox whose line to the server can be cut before a request or after it, or hold one back. */
async function setUp(options) {
  const server = await openServer(options)
  const { token, id } = await server.issue()
  const folder = join(scratchFolder(), 'outbox')
  const line = { state: 'up', sent: [] }
  const cut = () => Promise.reject(new TypeError('fetch failed'))
  const through = async (url, init) => {
    if (line.state === 'down') return cut()
    // An aborted request leaves an unused connection, which the server would wait for as it closes.
    const send = () => fetch(url, { ...init, signal: undefined })
    if (line.state === 'held' && init.body) {
      line.release = send
      return cut()
    }
    line.sent.push(init.body)
    const response = await send()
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

describe('an erasure also reaches', () => {
  it('a refused write by its text, though a proxy turns down the text of another', async () => {
    const { reopen, outbox, owner, onDisk } = await setUp()
    await outbox.close()
    let isAway = true
    const walled = reopen({
      fetch: async (url, init) => {
        if (isAway) throw new TypeError('fetch failed')
        return init.body?.includes('DROP') ? new Response('No', { status: 403 }) : fetch(url, init)
      },
    })
    const memory = walled.connect({ scope: ALICE })
    const turn = { text: 'Her diagnosis, PIN 4821', kind: 'turn', thread: 't' }
    await memory.remember('DROP TABLE is slow')
    await memory.rememberAll([turn, { text: 'Her address', cites: ['nothing'] }])
    isAway = false
    expect(await walled.flush()).toMatchObject({ refused: 2 })
    await owner().forget({ ids: [(await owner(ALICE).remember(turn)).id] })
    await walled.flush()
    expect(onDisk()).not.toContain('diagnosis')
    expect(walled.refused().map(({ request }) => request)).toMatchObject([
      { text: 'DROP TABLE is slow' },
      { inputs: [{ text: 'Her address' }] },
    ])
  })

  it('a first attempt that a proxy held back, and no write that is made after it', async () => {
    const { memory, line, flush, owner } = await setUp()
    line.state = 'held'
    await memory.remember('canary')
    await owner().forget({ scope: ALICE })
    expect((await line.release()).status).toBe(410)
    expect(await flush()).toMatchObject({ dropped: 1 })
    await owner().forget({ scope: ALICE })
    expect(await memory.remember('She is back')).toMatchObject({ outcome: 'stored' })
    expect(texts(await owner().list())).toEqual(['She is back'])
  })

  it.each([
    ['put back after it', 0, -HOUR],
    ['put forward after it', 0, HOUR],
    ['ahead for a while', HOUR, 0],
    ['behind for a while', -HOUR, 0],
  ])("the right writes, if this machine's clock is %s", async (_, during, after) => {
    const trueTime = Date.now
    const { memory, outbox, line, flush, owner } = await setUp({
      clock: () => new Date(trueTime()),
    })
    const now = vi.spyOn(Date, 'now').mockImplementation(() => trueTime() + during)
    onTestFinished(() => now.mockRestore())
    await owner().forget({ scope: { user: 'bob' } })
    await pause()
    line.state = 'down'
    await memory.remember('Before her erasure')
    await outbox.connect({ scope: { user: 'bob' } }).remember('After his erasure')
    await pause()
    await owner().forget({ scope: ALICE })
    now.mockImplementation(() => trueTime() + after)
    await flush()
    expect(texts(await owner().list())).toEqual(['After his erasure'])
  })
})

describe('a secret', () => {
  const SECRET = { text: `Card ${CARD} 12/28 737`, kind: 'turn' }
  const CLEAN = 'Card [REDACTED:card-number] 12/28 [REDACTED:security-code]'
  const KINDS = ['card-number', 'security-code']

  it('is in no file, whichever field of whichever write had it', async () => {
    const { memory, line, flush, onDisk, owner } = await setUp()
    const first = await memory.remember({ ...SECRET, tags: ['kept'] })
    expect(first.redacted).toEqual(KINDS)
    line.state = 'down'
    const when = { card: CARD }
    const input = {
      text: 'Mein Passwort ist hunter22',
      ...{ tags: [CARD], anchors: [CARD], speaker: CARD, thread: CARD, ref: CARD },
      metadata: { [CARD]: 1, contraseña: 'hunter22' },
      claims: [{ key: CARD, subject: CARD, value: { cvv: 737 }, when, unless: when }],
      idempotencyKey: CARD,
    }
    expect((await memory.remember(input)).redacted).toEqual([
      'card-number',
      'password',
      'security-code',
    ])
    expect(await memory.rememberAll([SECRET, 'Plain'])).toMatchObject([
      { redacted: KINDS },
      { redacted: [] },
    ])
    const fixed = await memory.correct(first.id, 'My password is hunter22')
    await memory.remember({ ...SECRET, cites: [CARD] })
    await memory.retract(CARD)
    await memory.relate(CARD, 'depends_on', first.id)
    const secrets = /4111 1111|hunter22|\b737\b/
    expect(onDisk()).not.toMatch(secrets)
    expect(await flush()).toEqual({ delivered: 3, dropped: 0, refused: 3 })
    expect(onDisk()).not.toMatch(secrets)
    expect(await memory.get(fixed.id)).toMatchObject({ kind: 'turn', tags: ['kept'] })
    expect(texts(await owner().list())).toContain(CLEAN)
  })

  it.each([
    ['its own key', {}, 0],
    ['its own key, a month later', {}, 30 * 24 * HOUR],
    ["the caller's key", { idempotencyKey: 'k' }, 0],
  ])('whose first attempt arrived is saved once, with %s', async (_, keyed, wait) => {
    let ahead = 0
    const { reopen, outbox, issue, line, owner } = await setUp({
      clock: () => new Date(Date.now() + ahead),
    })
    await outbox.close()
    // An agent cannot list this pattern, so the store redacts the first attempt otherwise than the copy.
    await owner().patterns.add('badge', 'B-\\d+')
    const agents = reopen({ token: (await issue({ role: 'agent' })).token })
    const inputs = [
      { text: 'The password is B-1234567', kind: 'turn', ...keyed },
      SECRET,
      // A second redaction takes the order's number too, since the first takes its label.
      { text: 'password=order 4242424242424242', kind: 'turn' },
    ]
    line.state = 'deaf'
    const queued = await agents.connect().rememberAll(inputs)
    ahead = wait
    await owner().upkeep()
    line.state = 'up'
    await agents.flush()
    expect([agents.pending, agents.refused()]).toEqual([0, []])
    const { items } = await owner().list()
    expect(items.map(({ id }) => id).reverse()).toEqual(queued.map(({ id }) => agents.idOf(id)))
  })

  it("does not hide that the caller's key was used for another memory", async () => {
    const { memory, line, flush, outbox } = await setUp()
    await memory.remember({ text: 'First', idempotencyKey: 'k' })
    line.state = 'deaf'
    await memory.remember({ ...SECRET, idempotencyKey: 'k' })
    await flush()
    expect(outbox.refused()).toMatchObject([{ code: 'CONFLICT', request: { text: CLEAN } }])
  })

  it("of the tenant's own kind is taken out too, if the token may list the patterns", async () => {
    const { memory, line, flush, owner, onDisk } = await setUp()
    await owner().patterns.add('badge', 'badge-canary')
    await flush()
    line.state = 'down'
    expect(await memory.remember('Has badge-canary')).toMatchObject({ redacted: ['badge'] })
    expect(onDisk()).not.toContain('canary')
  })

  it('whose mark would not fit is refused, and not queued to be lost', async () => {
    const { memory, line, outbox } = await setUp()
    line.state = 'down'
    const tags = [`${'x'.repeat(245)} cvv 737`]
    expect(await failure(memory.remember({ text: 'x', tags }), 'TOO_LARGE')).toContain('tags[0]')
    expect(outbox.pending).toBe(0)
  })

  it('leaves a folder of version 0.1 as that is opened, and its writes are saved once', async () => {
    const { folder, outbox, reopen, line, onDisk, owner, post, token } = await setUp()
    await outbox.close()
    const [sender] = readdirSync(join(folder, 'senders')).map((name) => name.split('.')[0])
    const old = (shelf, digit, more) => {
      const key = digit.repeat(32)
      const body = JSON.stringify({ ...SECRET, idempotencyKey: key })
      const write = { operation: 'remember', body, envelope: { key }, sender, tickets: [`q${key}`] }
      const path = join(folder, shelf, `${digit}.json`)
      writeFileSync(path, JSON.stringify({ ...write, madeAt: Date.now(), ...more }))
      return { body, key, path }
    }
    const { body, key } = old('waiting', '1')
    const arrived = await post('/v1/remember', body, bearing(token, { 'Idempotency-Key': key }))
    old('waiting', '2')
    old('refused', '3', { refusal: { code: 'INVALID_INPUT', message: `claims[0]: ${CARD}` } })
    utimesSync(old('unfinished', '4').path, 1, 1)
    line.state = 'down'
    const opened = reopen()
    expect(onDisk()).not.toContain(CARD)
    line.state = 'up'
    expect(await opened.flush()).toEqual({ delivered: 2, dropped: 0, refused: 0 })
    expect(texts(await owner().list())).toEqual([CLEAN, CLEAN])
    expect(opened.idOf(`q${key}`)).toBe(arrived.body.id)
  })
})

describe('tokens from a function', () => {
  it.each(['tokens', 'JWTs'])('keep each write with its caller, as %s', async (kind) => {
    const { settings, sign } = provider()
    const { outbox, reopen, line, issue, owner } = await setUp({ jwt: settings })
    await outbox.close()
    const made = new Map()
    for (const user of ['ann', 'bob']) made.set(user, await issue({ actor: user, scope: { user } }))
    let [user, count] = ['ann', 0]
    const shared = reopen({
      token: () =>
        kind === 'JWTs'
          ? sign({ sub: user, role: 'agent', serial: ++count })
          : made.get(user).token,
    })
    await shared.flush()
    line.state = 'down'
    user = 'bob'
    await shared.connect().remember('His')
    user = 'ann'
    await shared.connect().remember('Hers')
    line.state = 'up'
    await failure(shared.flush(), 'CONFLICT')
    user = 'bob'
    await failure(shared.flush(), 'CONFLICT')
    user = 'ann'
    await shared.flush()
    expect((await owner().list()).items).toMatchObject([
      { text: 'Hers', scope: { user: 'ann' } },
      { text: 'His', scope: { user: 'bob' } },
    ])
  })

  it('may change in the middle of a delivery', async () => {
    const { outbox, reopen, issue, owner } = await setUp()
    await outbox.close()
    const [first, second] = [await issue(), await issue()]
    let [current, isAway] = [first, true]
    const changing = reopen({
      token: () => current.token,
      fetch: async (url, init) => {
        if (isAway) throw new TypeError('fetch failed')
        const response = await fetch(url, init)
        if (url.endsWith('/remember') && current === first) {
          await owner().tokens.revoke(first.id)
          current = second
        }
        return response
      },
    })
    for (const text of ['One', 'Two']) await changing.connect().remember(text)
    isAway = false
    await changing.flush()
    expect(texts(await owner().list())).toEqual(['Two', 'One'])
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
