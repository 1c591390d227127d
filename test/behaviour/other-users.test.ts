import { expect, it } from 'vitest'
import { everything, failure, openStore, texts } from '../support/store.ts'

const [SAM, KIM] = [{ user: 'sam' }, { user: 'kim' }]
const FREE = 'Delivery is free for Sam'

it("lets no user's handle change or erase what all users read", async () => {
  const { owner, agent } = await openStore()
  const { id } = await owner().remember('Delivery costs 5 euros')
  const waiting = await agent().remember({ text: 'Returns take a week', propose: true })
  const sam = owner(SAM)
  const own = await sam.remember('Parcels go to the office')
  for (const change of [
    () => sam.forget({ ids: [id] }),
    () => sam.forget({ ids: [id], dryRun: true }),
    () => sam.correct(id, FREE),
    () => sam.retract(id),
    () => sam.remember({ text: FREE, replaces: id }),
    () => sam.remember({ text: FREE, replaces: id, across: ['user'] }),
    () => sam.rememberAll([{ text: FREE, replaces: id }]),
    () => sam.relate(own.id, 'supersedes', id),
    () => sam.relate(id, 'depends_on', own.id),
    () => sam.move(id, SAM),
    () => sam.person.erase('sam', { ids: [id] }),
    () => sam.person.restrict('sam', { ids: [id] }),
    () => sam.review.reject(waiting.id),
  ])
    expect(await failure(change(), 'FORBIDDEN'), String(change)).toContain('other users')
  expect(texts(await agent(KIM).recall('delivery'))).toEqual(['Delivery costs 5 euros'])
  const asked = { identity: { actor: 'app', role: 'owner', scope: SAM }, action: 'erase', id }
  expect(await owner().policy.explain(asked)).toMatchObject({ allowed: false, decidedBy: 'scope' })
})

it("lets no user's handle lift a block that holds for all users", async () => {
  const { owner } = await openStore()
  const { id } = await owner().remember('The old price list')
  await owner().forget({ ids: [id] })
  await failure(owner(SAM).unblock({ ids: [id] }), 'FORBIDDEN')
  await owner(SAM).forget({ ids: [id], block: false })
  await failure(owner().remember('The old price list'), 'ERASED')
})

it('leaves to a user what was written from their scope, and to an engineer their global notes', async () => {
  const { owner } = await openStore()
  const shared = await owner(SAM).remember({ text: 'The lift is broken', across: ['user'] })
  await failure(owner(KIM).retract(shared.id), 'FORBIDDEN')
  const { id } = await owner(SAM).correct(shared.id, 'The lift is slow')
  expect((await owner(SAM).forget({ ids: [id] })).erased).toBe(2)

  for (const user of [{}, SAM]) {
    const note = await owner(user).remember('I indent with tabs')
    const next = await owner({ ...user, project: 'shop' }).correct(note.id, 'I indent with spaces')
    expect((await owner({ ...user, project: 'blog' }).forget({ ids: [next.id] })).erased).toBe(2)
  }
})

it("lets no user's handle retract it through an import", async () => {
  const { owner, agent } = await openStore()
  await owner().remember('Delivery costs 5 euros')
  const voiding = { type: 'void', origin: 'user', actor: 'sam', at: new Date().toISOString() }
  const records = (await everything(({ cursor }) => owner().export({ cursor }))).map((record) =>
    record.type === 'memory' ? { ...record, marks: [voiding] } : record,
  )
  expect((await owner(SAM).import(records)).refused).toMatchObject([
    { message: expect.stringContaining('other users') },
  ])
  expect(texts(await agent(KIM).recall('delivery'))).toEqual(['Delivery costs 5 euros'])
})

it.each([
  ['replace', (memory, id, input) => memory.remember({ ...input, replaces: id })],
  ['correct', (memory, id, input) => memory.correct(id, input)],
])("takes no other user's memory with a user who was allowed to %s it", async (_, change) => {
  const { store, owner, agent } = await openStore()
  const { id } = await owner().remember('Delivery costs 5 euros')
  const cited = await owner(KIM).remember({ text: 'Accepts the fee', cites: [id] })
  const sam = store.as({ actor: 'app', role: 'owner', scope: SAM, allowAcross: ['user'] })
  await change(sam, id, { text: FREE, across: ['user'] })
  expect(texts(await agent(KIM).recall('delivery'))).toEqual([FREE])
  expect((await owner().person.erase('sam')).memories).toBe(1)
  expect((await owner().get(cited.id)).text).toBe('Accepts the fee')
})
