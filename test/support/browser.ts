import { readFileSync } from 'node:fs'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import which from 'which'

const OFFLINE = ['--disable-gpu', '--disable-quic', '--disable-background-networking']

export function launchBrowser() {
  const executablePath = process.env.ASKNOWN_TEST_CHROMIUM ?? which.sync('chromium')
  return chromium.launch({ executablePath, args: OFFLINE })
}

export async function signIn(page, url, token) {
  await page.goto(url)
  await page.getByLabel('Token or JWT').fill(token)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await page.getByRole('region', { name: 'Viewpoint' }).waitFor()
}

/** Waits until a screen has its heading, and no part of it is loading. */
export async function settled(page) {
  await page.getByRole('heading', { level: 1 }).waitFor()
  await page.locator('body:not(:has([aria-busy]))').waitFor()
}

export async function seriousFindings(page) {
  await settled(page)
  await page.evaluate(`globalThis.axe ?? (() => { ${axe.source} })()`)
  const { violations } = await page.evaluate('axe.run({ preload: false })')
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
}

export async function downloadedBy(within, button) {
  const page = within.page?.() ?? within
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    within.getByRole('button', { name: button, exact: true }).click(),
  ])
  return readFileSync(await download.path(), 'utf8')
}
