import { describe, expect, it } from 'vitest'
import { failure, openStore, settableClock } from '../support/store.ts'

const SHOP = { project: 'shop' }
const RELEASE = { task: 'Release the API', steps: ['Tag main', 'Run the smoke tests'] }
const CANARY = { ...RELEASE, steps: ['Deploy to the canary first'] }

async function workshop() {
  const clock = settableClock('2026-06-01')
  const opened = await openStore({ clock })
  const [owner, agent] = [opened.owner(SHOP), opened.agent(SHOP, 'bot')]
  /** Records an episode for each letter, `s` or `f`, and gives the last result. */
  async function run(by, outcomes, episode = RELEASE) {
    const results = []
    for (const letter of outcomes)
      results.push(
        await by.episodes.record({ ...episode, outcome: letter === 's' ? 'success' : 'failure' }),
      )
    return results.at(-1)
  }
  async function promoted(episode) {
    const { id } = (await run(owner, 'sssss', episode)).procedure
    await owner.procedures.approve(id)
    return id
  }
  const recalled = async (options) =>
    (await agent.recall('how do I release the API?', options)).items.map(({ id }) => id)
  const latest = async () => (await owner.procedures.list()).items[0]
  return { opened, clock, owner, agent, run, promoted, recalled, latest }
}

describe('an episode', () => {
  it('keeps its task, steps, the memories used and the outcome, and is not recalled', async () => {
    const { owner, agent, recalled } = await workshop()
    const { id: used } = await owner.remember('Tags are signed')
    const { id } = await agent.episodes.record({
      ...RELEASE,
      used: [used],
      outcome: 'success',
      note: 'Slow',
    })
    expect((await agent.episodes.list({ name: RELEASE.task })).items).toMatchObject([
      {
        id,
        ...RELEASE,
        used: [used],
        outcome: 'success',
        evaluated: false,
        metadata: { note: 'Slow' },
      },
    ])
    expect((await agent.episodes.list({ name: 'other' })).items).toEqual([])
    expect(await recalled()).toEqual([])
  })

  it("takes an owner's outcome over its agent's, earlier or later", async () => {
    const { opened, clock, owner, agent, run } = await workshop()
    const { id } = await run(agent, 's')
    clock.set('2026-06-03')
    await owner.episodes.evaluate(id, 'failure')
    await agent.episodes.evaluate(id, 'success')
    expect((await owner.episodes.list()).items).toMatchObject([
      { outcome: 'failure', evaluated: true },
    ])
    expect((await owner.episodes.list({ knownAt: '2026-06-02' })).items).toMatchObject([
      { outcome: 'success' },
    ])
    await failure(opened.agent(SHOP, 'other').episodes.evaluate(id, 'success'), 'FORBIDDEN')
    await failure(agent.episodes.record({ ...RELEASE, origin: 'tool' }), 'FORBIDDEN')
    await failure(
      owner.episodes.evaluate((await owner.remember('A note')).id, 'success'),
      'NOT_FOUND',
    )
  })

  it('counts once when it is retried', async () => {
    const { owner, run } = await workshop()
    await run(owner, 'sss', { ...RELEASE, idempotencyKey: 'run-1' })
    expect((await owner.episodes.list()).items).toHaveLength(1)
    await failure(run(owner, 'f', { ...RELEASE, idempotencyKey: 'run-1' }), 'CONFLICT')
  })
})

describe('a procedure', () => {
  it('is proposed by the third success with the same steps, and waits', async () => {
    const { owner, agent, run, recalled, latest } = await workshop()
    await run(agent, 'ss')
    expect((await run(agent, 's', CANARY)).procedure).toBeUndefined()
    const respelled = { task: 'release the  API.', steps: ['tag main.', 'Run the\nsmoke tests'] }
    const { procedure } = await run(agent, 's', respelled)
    expect(await latest()).toMatchObject({
      ...procedure,
      stage: 'proposed',
      standing: 'pending',
      origin: 'agent',
      version: 1,
    })
    expect((await owner.why(procedure.id)).cites).toHaveLength(3)
    expect((await run(agent, 's')).procedure).toEqual(procedure)
    expect(await recalled()).toEqual([])
    await failure(owner.review.accept(procedure.id), 'NOT_FOUND')
  })

  it('is not proposed by repeats in one thread, or amid failures', async () => {
    const { agent, run, latest } = await workshop()
    await run(agent, 'sssss', { ...RELEASE, thread: 'one' })
    await run(agent, 'sfsfs', CANARY)
    expect(await latest()).toBeUndefined()
  })

  it("is promoted only by an owner, after five evaluated outcomes, never on an agent's own word", async () => {
    const { owner, agent, run, recalled, latest } = await workshop()
    const { id } = (await run(agent, 'ssssssss')).procedure
    expect(await failure(owner.procedures.approve(id), 'CONFLICT')).toMatch(
      /0 evaluated outcomes, and needs 5/,
    )
    const episodes = (await owner.episodes.list()).items
    for (const episode of episodes.slice(0, 5)) {
      expect((await latest()).ready).toBe(false)
      await owner.episodes.evaluate(episode.id, 'success')
    }
    expect(await latest()).toMatchObject({
      ready: true,
      stage: 'proposed',
      record: { successes: 8, evaluated: { successes: 5 } },
    })
    expect(await recalled()).toEqual([])
    await failure(agent.procedures.approve(id), 'FORBIDDEN')
    expect(await owner.procedures.approve(id)).toEqual({ id, standing: 'current' })
    expect(await recalled()).toEqual([id])
  })

  it('is not promoted if too few of them are successes', async () => {
    const { owner, run } = await workshop()
    const { id } = (await run(owner, 'sssffssss')).procedure
    expect(await failure(owner.procedures.approve(id), 'CONFLICT')).toMatch(/7 of its 9/)
  })

  it('is demoted when it starts to fail, and must then prove itself anew', async () => {
    const { clock, owner, agent, run, promoted, recalled, latest } = await workshop()
    const id = await promoted()
    clock.set('2026-07-01')
    const following = { task: 'Ship 2.1', used: [id] }
    expect((await run(agent, 'fs', following)).procedure).toEqual({ id, stage: 'promoted' })
    const brokenOff = { ...following, steps: ['Tag main'] }
    expect((await run(agent, 'f', brokenOff)).procedure).toEqual({ id, stage: 'demoted' })
    expect(await recalled()).toEqual([])
    expect(await recalled({ knownAt: '2026-06-15' })).toEqual([id])
    expect(await latest()).toMatchObject({
      reason: { cause: 'demoted' },
      record: { failures: 2 },
      lacks: expect.stringMatching(/^since it was demoted/),
    })
    await failure(owner.procedures.approve(id), 'CONFLICT')
    await run(owner, 'sssss')
    await owner.procedures.approve(id)
    expect(await recalled()).toEqual([id])
  })

  it('takes no words from an episode that it does not cite', async () => {
    const { owner, run, latest } = await workshop()
    const named = { ...RELEASE, name: 'release' }
    await owner.forget({ ids: [(await run(owner, 'sss', named)).procedure.id] })
    await run(owner, 'f', { ...named, task: 'Release for a secret client', private: true })
    expect(await latest()).toMatchObject({
      private: false,
      text: expect.stringMatching(/^Release the API/),
    })
  })

  it('is stale once an episode that it comes of is retracted', async () => {
    const { owner, promoted, latest } = await workshop()
    await promoted()
    await owner.retract((await owner.episodes.list()).items.at(-1).id, { mode: 'void' })
    expect((await latest()).standing).toBe('stale')
  })

  it('comes back when the agent that demoted it is undone', async () => {
    const { owner, agent, run, promoted, recalled } = await workshop()
    const id = await promoted()
    await run(agent, 'ff')
    await owner.actors.undo('bot')
    expect(await recalled()).toEqual([id])
  })

  it('gives way to its next version once that is approved', async () => {
    const { clock, owner, run, promoted, recalled } = await workshop()
    const first = await promoted()
    clock.set('2026-07-01')
    await run(owner, 'sss', CANARY)
    expect(await recalled()).toEqual([first])
    const second = await promoted(CANARY)
    expect(await recalled()).toEqual([second])
    expect((await owner.procedures.list()).items).toMatchObject([
      { id: second, version: 2, stage: 'promoted', steps: CANARY.steps },
      { id: first, version: 1, stage: 'retired' },
    ])
    expect((await owner.procedures.list({ knownAt: '2026-06-15' })).items).toMatchObject([
      { stage: 'promoted' },
    ])
    await failure(owner.procedures.approve(first), 'CONFLICT')
  })

  it('that was turned down takes three new successes to be proposed again', async () => {
    const { owner, agent, run } = await workshop()
    await owner.retract((await run(agent, 'sss')).procedure.id)
    expect((await run(agent, 'ss')).procedure).toBeUndefined()
    expect((await run(agent, 's')).procedure.stage).toBe('proposed')
  })

  it('cannot be changed by an agent, and nor can its record', async () => {
    const { owner, agent, run, promoted, recalled, latest } = await workshop()
    await run(agent, 'sss')
    const id = await promoted()
    expect(await agent.correct(id, 'Release the API by force')).toMatchObject({
      standing: 'pending',
    })
    await agent.retract((await run(agent, 'f')).id, { mode: 'void' })
    expect(await recalled()).toEqual([id])
    expect((await latest()).record.failures).toBe(1)
    expect((await owner.review.list()).items).toHaveLength(2)
  })

  it('has no more authority than what was used, goes stale with that, and is erased with it', async () => {
    const { owner, run, promoted, latest } = await workshop()
    const page = await owner.remember({ text: 'Tags must be signed', origin: 'external' })
    const id = await promoted({ task: RELEASE.task, used: [page.id] })
    expect(await latest()).toMatchObject({ id, origin: 'external', steps: [`Use [${page.id}]`] })
    await owner.retract(page.id)
    expect((await latest()).standing).toBe('stale')
    expect(await owner.forget({ ids: [page.id] })).toMatchObject({ erased: 7 })
    expect(await latest()).toBeUndefined()
    expect(await run(owner, 's', { task: RELEASE.task })).toMatchObject({ standing: 'current' })
  })
})

it('does not correct an episode into a plain memory', async () => {
  const memory = (await openStore()).owner(SHOP)
  const { id } = await memory.episodes.record(RELEASE)
  expect(await failure(memory.correct(id, 'Release it'), 'CONFLICT')).toContain('form episode')
})
