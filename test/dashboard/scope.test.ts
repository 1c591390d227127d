import { expect, it } from 'vitest'
import { downloadedBy } from '../support/browser.ts'
import { openDashboard } from '../support/dashboard.ts'

it('shows the wider rules, and acts on all of a person and of an agent, whatever scope is chosen', async () => {
  const { page, owner, agent, go, press, shows, dialog } = await openDashboard({ empty: true })
  for (const project of ['shop', 'blog'])
    await agent({ user: 'ann', project }, 'bot').remember({
      text: `Of the ${project}`,
      observedAt: '2020-01-01',
    })
  await owner().holds.place('wide hold', { memories: { tags: ['x'] } })
  await owner().retention.add('wide retention', { days: 30, action: 'archive', from: 'observedAt' })
  await owner().policy.add('wide access', {
    effect: 'deny',
    actions: ['read'],
    who: { actors: ['x'] },
  })
  for (const name of ['hold', 'access', 'retention']) {
    await go(`/${name.replace('hold', 'holds')}?project=shop`)
    await shows(`wide ${name}`)
    await shows('whatever scope is chosen')
  }
  await press('Dry run')
  await shows('2 archived', dialog)

  await go('/people?person=ann&project=shop')
  expect(JSON.parse(await downloadedBy(page, 'Export')).items).toHaveLength(2)
  await go('/agents/trust?actor=bot&project=shop')
  await press('Undo its work')
  await shows('2 memories would be void', dialog)
})

it('starts a new token and a new rule in the chosen scope', async () => {
  const { owner, go, press, submit, says } = await openDashboard({ empty: true })
  await go('/tokens?project=shop&agent=bot')
  await press('Make a token')
  await submit('Make', { Actor: 'kiosk' })
  await says('Token made.')
  expect((await owner().tokens.list()).items[0].scope).toMatchObject({
    project: 'shop',
    agent: 'bot',
  })
  await go('/holds?project=shop')
  await press('Place a hold')
  await submit('Place', { Name: 'case' })
  await says('Hold placed.')
  expect((await owner().holds.list()).items[0].scope).toEqual({ project: 'shop' })
})

it('opens as many memories as the lifecycle has counted', async () => {
  const { page, owner, agent, go, follow, shows, card } = await openDashboard({ empty: true })
  await owner().rememberAll(['For all', 'Also for all'])
  for (const actor of ['one', 'another'])
    await agent({ project: 'blog' }, actor).remember('Of the blog')
  await go('/lifecycle')
  await shows('blog\n1', card('Largest projects'))
  await follow('blog')
  await shows('Of the blog')
  expect(await page.locator('.memory').count()).toBe(1)
})

it('lets a reader clear a scope that it may not have', async () => {
  const { page, go, press, shows } = await openDashboard({
    as: { role: 'reader', scope: { project: 'shop' } },
    refusals: [403],
  })
  await go('/memories?user=mira')
  await page.getByRole('alert').waitFor()
  await press('Clear scope')
  await shows('Coinfern')
})

it('signs every tab out, and leaves no name in an address', async () => {
  const { page, url, issued, go, press } = await openDashboard({ empty: true })
  const other = await page.context().newPage()
  await other.goto(`${url}/#/people?person=ann`)
  await other.getByLabel('Token or JWT').fill(issued.token)
  await other.keyboard.press('Enter')
  await other.getByText('What is kept of ann').waitFor()
  await go('/memories?q=ann')
  await press('Sign out')
  for (const tab of [page, other]) {
    await tab.getByLabel('Token or JWT').waitFor()
    await expect.poll(() => tab.url()).toBe(`${url}/#/`)
    expect(await tab.evaluate('sessionStorage.length')).toBe(0)
  }
})
