import { expect, it } from 'vitest'
import { seriousFindings } from '../support/browser.ts'
import { idOf, openDashboard } from '../support/dashboard.ts'

const READING = ['Memories', 'Facts in time', 'Views']
const REPORTS = ['Lifecycle', 'Agents', 'Audit log', 'Retention', 'Holds', 'Access rules']

const menuOf = (page) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link')

it.each([
  ['light', 1280],
  ['dark', 360],
])('every screen is accessible and fits, %s at %i pixels', async (colorScheme, width) => {
  const { page, owner, go } = await openDashboard({ colorScheme, viewport: { width, height: 800 } })
  const paths = await page
    .locator('.menu nav a')
    .evaluateAll((links) => links.map(({ hash }) => hash.slice(1)))
  expect(paths).toHaveLength(13)
  const deeper = [
    `/memories/${await idOf(owner(), 'go through Tillpoint')}`,
    '/agents/trust?actor=web-agent',
    '/review?tab=conflicts',
    '/views?user=mira&knownAt=2100-01-01',
    '/people?person=mira',
  ]
  for (const path of [...paths, ...deeper]) {
    await go(path)
    expect(await seriousFindings(page), path).toEqual([])
    expect(await page.getByRole('alert').count(), path).toBe(0)
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBeLessThanOrEqual(
      width,
    )
  }
})

it.each([
  [{ role: 'reader', scope: { project: 'shop' } }, READING, []],
  [{ role: 'agent', scope: { project: 'shop' } }, READING, ['Add a memory']],
  [{ role: 'auditor' }, [...REPORTS, 'Tokens', 'Posture'], []],
  [
    { role: 'owner', scope: { user: 'mira' } },
    [...READING, 'Review', ...REPORTS, 'People'],
    ['Add a memory', 'Add a rule', 'Place a hold'],
  ],
])(
  '%j is offered only what it may do, and no screen of its is refused',
  async (as, screens, adds) => {
    const { page, go, shows } = await openDashboard({ as })
    expect(await menuOf(page).allInnerTexts()).toEqual(screens)
    const offered = new Set()
    for (const path of await menuOf(page).evaluateAll((links) =>
      links.map(({ hash }) => hash.slice(1)),
    )) {
      await go(path)
      const buttons = page.getByRole('button', { name: /^(?:Add|Place|Make) / })
      for (const label of await buttons.allInnerTexts()) offered.add(label.trim())
    }
    expect([...offered]).toEqual(adds)
    await go(as.role === 'auditor' ? '/memories' : '/tokens')
    await shows('This screen is not open')
  },
)

it('says what failed, and tries again', async () => {
  const { page, go, press, shows } = await openDashboard({ refusals: [404, 'ERR_FAILED'] })
  await go('/memories/m000000000000000')
  await shows('There is no', page.getByRole('alert'))
  await page.route('**/v1/list', (route) => route.abort())
  await go('/memories')
  await shows('did not answer', page.getByRole('alert'))
  await page.unrouteAll()
  await press('Try again')
  await shows('Ghent')
})

it('keeps a chosen theme', async () => {
  const { page, go } = await openDashboard({ empty: true, colorScheme: 'light' })
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor')
  const light = await background()
  await page.getByRole('button', { name: 'Theme' }).click({ clickCount: 2 })
  await go('/memories')
  expect(await background()).not.toBe(light)
})
