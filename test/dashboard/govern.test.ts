import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { connect } from '../../src/client.ts'
import { verifyReceipt } from '../../src/index.ts'
import { downloadedBy } from '../support/browser.ts'
import { idOf, openDashboard } from '../support/dashboard.ts'
import { failure, tamper, texts } from '../support/store.ts'

it('counts the lifecycle, and leads to what it counts', async () => {
  const { go, follow, shows, lacks, card } = await openDashboard()
  await go('/lifecycle')
  await shows('stale\n2', card('Standing'))
  await follow('stale')
  await shows('Refunds wait')
  await lacks('Grenoble')
})

it('adds a retention rule, and applies it only after a dry run', async () => {
  const { owner, go, press, submit, shows, says, dialog } = await openDashboard()
  await go('/retention')
  await press('Add a rule')
  await submit('Add', { Name: 'old work', 'After days': '30', Kind: 'progress' })
  await shows('Kind progress')
  await press('Dry run')
  await shows('The checkout redesign', dialog)
  expect(texts(await owner().list({ standings: ['archived'] }))).toEqual([])
  await submit('Apply now')
  await says('1 archived')
  expect(texts(await owner().list({ standings: ['archived'] }))).toEqual([
    'The checkout redesign is half done.',
  ])
})

it('places a hold that stops an erasure, and releases it', async () => {
  const { page, owner, go, press, submit, says, shows, lacks, dialog } = await openDashboard({
    refusals: [403],
  })
  await go('/holds')
  await press('Place a hold')
  await submit('Place', { Name: 'dispute', Project: 'shop' })
  await says('Hold placed.')
  await go(`/memories/${await idOf(owner(), 'in cents')}`)
  await press('Erase')
  await shows('hold', dialog.getByRole('alert'))
  expect(await dialog.getByRole('button', { name: 'Erase' }).isDisabled()).toBe(true)
  await go('/holds')
  await press('Release', page.getByRole('row', { name: 'dispute' }))
  await submit('Release')
  await lacks('dispute')
})

it('adds an access rule that applies at once, and removes it', async () => {
  const { page, agent, go, press, submit, says } = await openDashboard()
  const found = async () => texts(await agent({ project: 'shop' }, 'intern').recall('Coinfern'))
  await go('/access')
  await press('Add a rule')
  await submit('Add', { Name: 'no money', Actors: 'intern', Tags: 'payments' })
  await says('Rule added.')
  expect(await found()).toEqual([])
  await press('Add a rule')
  await submit('Add', { Name: 'no money' })
  await page.getByText('shut everyone out').waitFor()
  await submit('Add', { Actors: 'intern' })
  await page.getByText('it is in use').waitFor()
  await press('Cancel')
  await press('Remove', page.getByRole('row', { name: 'no money' }))
  await submit('Remove')
  await says('Rule removed.')
  expect(await found()).toHaveLength(1)
})

it('makes a token that works until it is revoked', async () => {
  const { page, url, go, press, submit, says, card } = await openDashboard()
  await go('/tokens')
  await press('Make a token')
  await submit('Make', { Actor: 'kiosk', Role: 'reader', User: 'omar' })
  const client = connect({
    url,
    token: await card('The new token').getByRole('textbox').inputValue(),
  })
  expect(await client.fact('home.city')).toMatchObject({ value: 'Cairo' })
  await press('Revoke', page.getByRole('row', { name: 'kiosk' }))
  await submit('Revoke')
  await says('Token revoked.')
  await failure(client.list(), 'FORBIDDEN')
})

it('says that a person is restricted, and only then offers to lift that', async () => {
  const { page, go, press, submit, shows, lacks, says } = await openDashboard()
  await go('/people?person=mira&names=Mira')
  await page.getByRole('checkbox').check()
  await lacks('Lift restriction')
  await press('Restrict')
  await submit('Restrict')
  await shows('Receipt')
  await go('/people?person=mira&names=Mira')
  await shows('Mentions confirmed earlier')
  await press('Lift restriction')
  await says('Restriction lifted.')
  await shows('wholesale prices')
})

it("takes a person's request from search to a receipt that verifies", async () => {
  const { page, owner, go, press, dialog, shows, card } = await openDashboard()
  await go('/people')
  await page.getByLabel('Their user id').fill('mira')
  await page.getByLabel('Names that they go by').fill('Mira')
  await press('Find')
  await shows('wholesale prices', card('Mentions elsewhere'))
  await page.getByRole('checkbox').check()
  const exported = texts(JSON.parse(await downloadedBy(page, 'Export')))
  expect(exported).toContain('Mira from Harbour Books asked for wholesale prices.')
  await press('Erase')
  await shows('will be erased', dialog)
  const receipt = JSON.parse(await downloadedBy(dialog, 'Erase'))
  expect(JSON.parse(await downloadedBy(page, 'Download it again'))).toEqual(receipt)
  expect(await page.getByLabel('Their user id').inputValue()).toBe('')
  expect(receipt).toMatchObject({ action: 'erase', user: 'mira', memories: exported.length })
  expect(verifyReceipt(receipt, { key: (await owner().posture()).audit.key })).toBe(true)
  expect(texts(await owner().list()).join()).not.toContain('Mira')
  expect(page.url()).not.toContain('mira')
})

it('filters, exports and verifies the audit log, and names a tampered event', async () => {
  const { page, location, go, press, shows } = await openDashboard()
  await go('/audit?actor=web-agent')
  const rows = parse(await downloadedBy(page, 'Export CSV'), { bom: true, columns: true })
  expect(rows.map(({ actor, action }) => `${actor} ${action}`)).toEqual(
    Array(6).fill('web-agent remember'),
  )
  await press('Verify with the memories')
  await shows('is whole')
  expect(JSON.parse(await downloadedBy(page, 'Checkpoint'))).toHaveProperty('signature')
  tamper(location, 'audit.db', "update events set action = 'get' where seq = 3")
  await press('Verify')
  await shows('Verification failed: altered, at event 3')
})

it('reports the posture, also from inside a scope', async () => {
  const { page, go, shows } = await openDashboard()
  await go('/posture?user=mira')
  await shows('cannot certify compliance')
  expect(JSON.parse(await downloadedBy(page, 'Download'))).toMatchObject({
    retention: { holds: 1 },
  })
})
