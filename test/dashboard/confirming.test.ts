import { expect, it } from 'vitest'
import { delayNext, openDashboard } from '../support/dashboard.ts'
import { texts } from '../support/store.ts'

const withStanding = async (owner, standing) => texts(await owner().list({ standings: [standing] }))

it('says that it is too late to cancel an erasure that is under way', async () => {
  const { page, owner, go, press, shows, says, dialog } = await openDashboard({ empty: true })
  await owner({ user: 'ann' }).remember('Likes tea')
  await go('/people?person=ann')
  await press('Erase')
  await shows('1 memory will be erased', dialog)
  const release = await delayNext(page, 'person/erase')
  await press('Erase', dialog)
  await shows('too late to cancel', dialog)
  for (const name of ['Cancel', 'Close'])
    expect(await dialog.getByRole('button', { name }).isDisabled()).toBe(true)
  for (const _ of [1, 2, 3]) await page.keyboard.press('Escape')
  await expect.poll(() => dialog.isVisible()).toBe(true)
  release()
  await says('Erased 1 memory.')
})

it('settles one card for a double click, however slow', async () => {
  const { page, agent, owner, go, shows } = await openDashboard({ empty: true })
  await agent().rememberAll(['c', 'b', 'a'].map((text) => ({ text, propose: true })))
  await go('/review')
  await page.getByRole('button', { name: 'Accept' }).first().hover()
  await page.mouse.down()
  await page.mouse.up()
  await shows('Pending 2')
  await page.locator('button:enabled', { hasText: 'Accept' }).first().waitFor()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await page.getByRole('button', { name: 'Reject' }).last().click()
  await shows('Pending 1')
  expect(await withStanding(owner, 'pending')).toEqual(['b'])
})

it('submits a form once, however often it is sent', async () => {
  const { owner, go, press, says, dialog } = await openDashboard({ empty: true })
  await go('/tokens')
  await press('Make a token')
  await dialog.getByLabel('Actor').fill('kiosk')
  await dialog.locator('form').evaluate((form) => [form.requestSubmit(), form.requestSubmit()])
  await says('Token made.')
  expect(
    (await owner().audit.list({ action: 'tokens.create', actor: 'tester' })).items,
  ).toHaveLength(1)
})

it('does not let a verdict answer a question that came later', async () => {
  const { agent, owner, go, press, says, shows } = await openDashboard({
    empty: true,
    refusals: [409],
  })
  await owner().remember('We deploy on Tuesdays')
  const { id } = await owner().remember('We deploy on Thursdays')
  await go('/review?tab=conflicts')
  await agent().retract(id)
  await press('Accept')
  await says('has changed since it was read')
  await shows('Pending 1')
  expect(await withStanding(owner, 'retracted')).toEqual([])
})

it('says which side of a conflict accepting ends', async () => {
  const { owner, go, press, shows } = await openDashboard({ empty: true })
  await owner().remember({ text: 'We deploy on Tuesdays', validFrom: '2025-06-01' })
  await owner().remember({ text: 'We deploy on Thursdays', validFrom: '2025-01-01' })
  await go('/review?tab=conflicts')
  await shows('accepting keeps the other')
  await press('Accept')
  await shows('All clear')
  expect(await withStanding(owner, 'current')).toEqual(['We deploy on Tuesdays'])
})

it('runs no undo for an Enter', async () => {
  const { page, agent, owner, go, press, shows, dialog } = await openDashboard({ empty: true })
  await agent({}, 'bot').remember('A note')
  await go('/agents/trust?actor=bot')
  await press('Undo its work')
  await shows('1 memory would be void', dialog)
  expect(await page.locator(':focus').innerText()).toBe('Cancel')
  await dialog.getByLabel('Only since').press('Enter')
  await press('Cancel', dialog)
  expect(await withStanding(owner, 'current')).toEqual(['A note'])
})

it('asks whose fact it is, and says what a save has ended', async () => {
  const { owner, press, submit, shows, says, dialog } = await openDashboard({ empty: true })
  const add = async (Text, Value, whose) => {
    await press('Add a memory')
    await dialog.getByText('It states a fact').click()
    await submit('Save', { Text, Key: 'home.city', Value, 'Whose fact': whose })
  }
  await add('Alice lives in Lyon', 'Lyon', '')
  await shows('Say whose fact it is', dialog)
  await submit('Save', { 'Whose fact': 'alice' })
  await add('Bob lives in Madrid', 'Madrid', 'bob')
  await add('Alice lives in Nice', 'Nice', 'alice')
  await says('It takes the place of "Alice lives in Lyon".')
  expect(await withStanding(owner, 'current')).toEqual([
    'Alice lives in Nice',
    'Bob lives in Madrid',
  ])
})
