import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { downloadedBy, signIn } from '../support/browser.ts'
import { controlsOf, openDashboard, watchedPage } from '../support/dashboard.ts'
import { provider } from '../support/jwt.ts'
import { topicEmbedder } from '../support/models.ts'
import { isInstalled, startPostgres } from '../support/postgres-server.ts'
import { serverOf, spawnServer } from '../support/server.ts'
import { openStore, scratchFolder, settableClock, texts } from '../support/store.ts'

it('does the main jobs on asknown serve with PostgreSQL and a JWT', async ({ skip }) => {
  skip(!isInstalled('initdb') && !process.env.ASKNOWN_TEST_NO_SKIPS, 'initdb is not on the PATH')
  const database = await startPostgres()
  onTestFinished(database.stop)
  const address = { location: database.url, secret: 'a secret' }
  const { owner, agent } = await openStore(address)
  await agent({ user: 'ann' }).remember({ text: 'Ann likes tea', propose: true })

  const { settings, sign } = provider()
  const file = join(scratchFolder(), 'provider.json')
  writeFileSync(file, JSON.stringify({ ...settings, claims: { user: null } }))
  const { url } = await spawnServer(
    { ASKNOWN_STORE: address.location, ASKNOWN_SECRET: address.secret },
    '--jwt',
    file,
  )
  const { page, go, press, submit, says, shows, dialog } = controlsOf(await watchedPage(), url)
  await signIn(page, url, await sign({ sub: 'admin', role: 'owner' }))

  await press('Add a memory')
  await submit('Save', { Text: 'We deploy on Fridays' })
  await says('Saved.')
  await go('/review')
  await press('Accept')
  await shows('All clear')
  await go('/memories?q=tea')
  await shows('Ann likes tea')
  await go('/people?person=ann')
  await press('Erase')
  expect(JSON.parse(await downloadedBy(dialog, 'Erase'))).toMatchObject({
    memories: 1,
    scrubbed: false,
  })
  await shows('asknown scrub')
  await go('/audit')
  await press('Verify with the memories')
  await shows('is whole')
  expect(texts(await owner().list())).toEqual(['We deploy on Fridays'])
})

it('finds a memory by its meaning with an embedder', async () => {
  const models = { embedder: topicEmbedder() }
  const { page, store, owner, go, shows } = await openDashboard({ empty: true, models })
  await owner().rememberAll(['Rex is a puppy', 'We drive a sedan'])
  await store.ready()
  await go('/memories?q=dog')
  await page.getByText('Why it scores').first().click()
  await shows('Close meaning')
})

it('has the daily upkeep apply a rule that was made here', async () => {
  const { owner, address, go, press, submit, says } = await openDashboard({ empty: true })
  await owner().rememberAll([{ text: 'Half done', kind: 'progress' }, 'Stays'])
  await go('/retention')
  await press('Add a rule')
  await submit('Add', { Name: 'old work', 'After days': '1', Kind: 'progress', Then: 'erase' })
  await says('Rule added.')

  const later = await openStore({ ...address, clock: settableClock(Date.now() + 2 * 86_400_000) })
  await (await serverOf(later.store)).handler.chores()
  expect(texts(await later.owner().list())).toEqual(['Stays'])
})
