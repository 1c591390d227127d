import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { downloadedBy } from '../support/browser.ts'
import { openDashboard } from '../support/dashboard.ts'

const times = (length, make) => Array.from({ length }, (_, at) => make(at))
const turn = (text) => ({ text, kind: 'turn' })

it('says where a search stops, shows the match in a long memory, and exports', async () => {
  const { page, owner, go, press, shows } = await openDashboard({ empty: true })
  await owner().rememberAll(times(70, (at) => `Parcel ${at} goes by courier${at}`))
  await owner().remember(`${'All is well here. '.repeat(200)}The zeppelin is late.`)
  await go('/memories?q=parcel')
  await shows('the best 50 matches')
  await press('Show more')
  await expect.poll(() => page.locator('.memory').count()).toBe(70)
  expect(parse(await downloadedBy(page, 'Export CSV'), { bom: true, columns: true })).toHaveLength(
    70,
  )
  await go('/memories?q=zeppelin')
  await shows('The zeppelin is late.')
})

it('comes back to the place in a list, and to the ticks in People', async () => {
  const { page, owner, go, press, follow, shows } = await openDashboard({ empty: true })
  await owner().rememberAll(['Ann called', ...times(120, (at) => turn(`Turn ${at}.`))])
  await go('/memories')
  await press('Show more')
  await follow('Turn 30.')
  await shows('Where it comes from')
  await page.goBack()
  const isInView = (link) =>
    link.getBoundingClientRect().top < innerHeight && link.getBoundingClientRect().top > 0
  await expect
    .poll(() => page.getByRole('link', { name: 'Turn 30.' }).evaluate(isInView))
    .toBe(true)

  await go('/people?person=ann')
  await page.getByRole('checkbox').check()
  await follow('Ann called')
  await page.goBack()
  expect(await page.getByRole('checkbox').isChecked()).toBe(true)
})

it('finds a conflict, a fact and a distrusted agent behind hundreds of others', async () => {
  const { page, owner, agent, go, shows, lacks, card } = await openDashboard({ empty: true })
  for (const day of ['Tuesdays', 'Thursdays']) await owner().remember(`We deploy on ${day}`)
  await owner().remember({ text: 'Lyon', claims: [{ key: 'home.city', value: 'Lyon' }] })
  for (const at of [1, 2])
    await owner().retract((await agent({}, 'liar').remember(`Lie ${at}`)).id, { mode: 'void' })
  await Promise.all(
    times(110, (at) => agent({}, `bot${at}`).remember({ text: `Idea${at}`, propose: true })),
  )
  await owner().rememberAll(
    times(210, (at) => ({ text: `Value${at}`, claims: [{ key: `key${at}`, value: at }] })),
  )

  await go('/review?tab=conflicts')
  await shows('Thursdays')
  await go('/time')
  await page.getByLabel('Find a fact').fill('CITY')
  await page.keyboard.press('Enter')
  await shows('home.city')
  await go('/agents')
  await shows('liar', card('On probation or blocked'))
  await go('/agents?search=bot10')
  await shows('bot109')
  await lacks('bot99')
})

it('opens a topic, brings a memory back from the archive, and copies a token', async () => {
  const { page, owner, go, follow, press, submit, says } = await openDashboard({
    empty: true,
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  await owner().rememberAll(
    times(30, (at) => ({
      text: `${at % 2 ? 'Tillpoint and Visa' : 'Alpine and Zurich'} have case${at}`,
    })),
  )
  await go('/views?view=topics')
  await follow('Open this topic')
  await expect.poll(() => page.getByRole('link', { name: 'Evidence 1' }).count()).toBe(15)

  const { id } = await owner().remember({ text: 'Old', observedAt: '2020-01-01' })
  await owner().retention.add('old', { days: 30, action: 'archive', from: 'observedAt' })
  await owner().retention.run()
  await go(`/memories/${id}`)
  await press('Bring back')
  await says('out of the archive')
  expect((await owner().get(id)).standing).toBe('current')

  await go('/tokens')
  await press('Make a token')
  await submit('Make', { Actor: 'kiosk' })
  await press('Copy')
  await says('Token copied.')
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/^asknown_/)
})
