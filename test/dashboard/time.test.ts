import { expect, it } from 'vitest'
import { openDashboard } from '../support/dashboard.ts'

const daysFromNow = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 16)

it('a click on the map takes the whole dashboard to that pair of times', async () => {
  const { page, go, follow, press, shows, lacks, card } = await openDashboard()
  await go('/time')
  const reading = page.locator('.reading')
  await shows('Grenoble', reading)
  await page.locator('.cell', { hasText: 'Lyon' }).click()
  await shows('Lyon', reading)
  await shows('Mira moved to Lyon', card('Evidence'))

  await follow('Memories')
  await shows('Mira moved to Lyon')
  await lacks('Grenoble')
  await lacks('Add a memory')
  await follow('Mira moved to Lyon')
  await shows('current', card('Text'))
  await lacks('Corrected by')
  await press('Return to now')
  await shows('Corrected by', card('History'))
})

it('every cell of the map says what the store answers there', async () => {
  const { page, go, shows } = await openDashboard()
  await go('/time')
  await shows('Ghent')
  const cells = await page.locator('.cell').all()
  expect(cells).toHaveLength(8)
  for (const cell of cells) {
    await cell.click()
    await shows(await cell.innerText(), page.locator('.reading'))
  }
})

it('each clock moves by keyboard, and by typing a time', async () => {
  const { page, go, follow, submit, shows, lacks } = await openDashboard()
  await go('/time')
  const reading = page.locator('.reading')
  await page.getByRole('slider', { name: 'True at' }).press('End')
  await shows('Ghent', reading)
  await page.getByRole('slider', { name: 'Known at' }).press('Home')
  await shows('Not known', reading)

  await page.getByRole('button', { name: 'True at' }).click()
  await submit('Go', { 'True at': '', 'Known at': daysFromNow(-120).slice(0, 10) })
  await shows('Porto', reading)
  await follow('Agents')
  await shows('coding-agent')
  await lacks('web-agent')
  await follow('Lifecycle')
  await lacks('omar')
  await follow('Review')
  await shows('This screen has no past')
})

it('shows changes that are milliseconds apart', async () => {
  const { page, owner, go, shows } = await openDashboard({ empty: true })
  await go('/time')
  await shows('No facts yet')
  for (const value of ['one', 'two'])
    await owner().remember({ text: value, claims: [{ key: 'k', value }] })
  await go('/time')
  await page.locator('.cell', { hasText: 'one' }).first().click()
  await shows('one', page.locator('.reading'))
})
