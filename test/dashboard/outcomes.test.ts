import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { verifyReceipt } from '../../src/index.ts'
import { downloadedBy } from '../support/browser.ts'
import { delayNext, loseAnswers, openDashboard } from '../support/dashboard.ts'
import { newAddress, openStore, settableClock, tamper } from '../support/store.ts'

const ANN = { user: 'ann' }

it('keeps a refusal on the screen when its queue has emptied', async () => {
  const { page, agent, owner, go, press, shows, says } = await openDashboard({
    empty: true,
    refusals: [404],
  })
  const { id } = await agent().remember({ text: 'A note', propose: true })
  await go('/review')
  await owner().review.reject(id)
  await press('Accept')
  await shows('All clear')
  await says('does not wait for review')
  await press('Dismiss')
  await expect.poll(() => page.getByRole('alert').count()).toBe(0)
})

it('shows a failure, in the words of the form, also when its dialog is gone', async () => {
  const { page, follow, press, submit, says } = await openDashboard({
    empty: true,
    refusals: [400],
  })
  await follow('Holds')
  await press('Place a hold')
  const release = await delayNext(page, 'holds/place')
  await submit('Place', { Name: 'late', Ends: '2001-01-01' })
  await page.goBack()
  release()
  await says('Ends: it has passed.')
})

it('shows no old verdict beside a refused checkpoint', async () => {
  const { location, go, press, shows, lacks } = await openDashboard({ refusals: [500] })
  await go('/audit')
  await press('Verify')
  await shows('is whole')
  tamper(location, 'audit.db', "update events set action = 'get' where seq = 3")
  await press('Checkpoint')
  await shows('A damaged log is not signed')
  await lacks('is whole')
})

it('fetches the receipt of an erasure whose answer was lost', async () => {
  const { page, owner, go, press, shows, dialog } = await openDashboard({
    empty: true,
    refusals: ['ERR_FAILED'],
  })
  await owner(ANN).rememberAll(['Likes tea', 'Has a cat'])
  await go('/people?person=ann')
  await press('Erase')
  await loseAnswers(page, 'person/erase')
  await press('Erase', dialog)
  await shows('It is safe to try again', dialog)
  await page.unrouteAll()
  const receipt = JSON.parse(await downloadedBy(dialog, 'Erase'))
  expect([receipt.memories, verifyReceipt(receipt)]).toEqual([2, true])
})

it('gives no receipt for a mistyped user unless that is asked for', async () => {
  const { owner, go, press, shows, says, dialog } = await openDashboard({ empty: true })
  await go('/people?person=anm')
  await press('Erase')
  await shows('No memory has this user id', dialog)
  await press('Erase', dialog)
  expect((await owner().audit.list({ action: 'person.erase' })).items).toMatchObject([
    { dryRun: true },
  ])
  await dialog.getByRole('checkbox').check()
  await press('Erase', dialog)
  await says('No memory of anm was found.')
})

it('shows how many memories a rule covers', async () => {
  const { page, owner, go, press, submit, shows, says } = await openDashboard({ empty: true })
  await owner().remember({ text: 'Has asthma', tags: ['health'] })
  await go('/access')
  for (const [Tags, said] of [
    ['#health', 'It covers 1 memory now.'],
    ['Health', 'It covers no memory now.'],
  ]) {
    await press('Add a rule')
    await submit('Add', { Name: `for ${Tags}`, Actors: 'intern', Tags })
    await says(said)
  }
  await shows('0 memories', page.getByRole('row', { name: 'Tag Health 0' }))
})

it('tells the truth of what goes with a person, what stays and what is hidden', async () => {
  const { owner, go, press, shows, lacks, dialog } = await openDashboard({ empty: true })
  await owner(ANN).rememberAll([{ text: 'Likes tea' }, { text: 'Owes us money', tags: ['debt'] }])
  await owner({ user: 'bob' }).remember({ text: 'Ann told me so', tags: ['secret'] })
  await owner(ANN).remember({ text: 'Stock more tea', across: ['user'] })
  await owner().holds.place('case', { memories: { tags: ['debt'] } })
  await owner().policy.add('hide', {
    effect: 'deny',
    actions: ['read'],
    memories: { tags: ['secret'] },
  })
  await go('/people?person=ann')
  await shows('keeps 1 mention from you')
  await lacks('No other memory mentions them')
  await press('Erase')
  await shows('stay for as long as those do', dialog)
  await shows('Stock more tea', dialog)
})

it('marks what has expired, and a dry run in the CSV', async () => {
  const address = newAddress()
  const early = (await openStore({ ...address, clock: settableClock('2020-01-01') })).owner()
  const expiresAt = '2021-01-01'
  await early.holds.place('old', { expiresAt })
  await early.policy.add('old', {
    effect: 'deny',
    actions: ['read'],
    who: { actors: ['x'] },
    expiresAt,
  })
  await early.tokens.create({ actor: 'old', role: 'reader', expiresAt })
  await early.forget({ scope: ANN, dryRun: true })
  const { page, go, shows } = await openDashboard({ empty: true, address })
  for (const path of ['/holds', '/access', '/tokens']) {
    await go(path)
    await shows('expired', page.getByRole('row', { name: /^old/ }))
  }
  await go('/audit')
  await page.getByRole('combobox', { name: 'Action' }).selectOption('forget')
  const rows = parse(await downloadedBy(page, 'Export CSV'), { bom: true, columns: true })
  expect(rows).toMatchObject([{ action: 'forget', outcome: 'dry run' }])
})
