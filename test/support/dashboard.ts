import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { tellStory } from '../../src/surfaces/cli/servers/demo-story.ts'
import { launchBrowser, seriousFindings, settled, signIn } from './browser.ts'
import { serverOf } from './server.ts'
import { newAddress, openStore } from './store.ts'

const shared = { browser: undefined }
beforeAll(async () => {
  shared.browser = await launchBrowser()
})
afterAll(() => shared.browser?.close())

/** A page that fails its test if it logs an error, calls another host, or ends with an axe finding. */
export async function watchedPage({ refusals = [], ...options } = {}) {
  const context = await shared.browser.newContext({ timezoneId: 'Pacific/Auckland', ...options })
  const page = await context.newPage()
  const problems = []
  // Chromium logs every answer that is no success, also one that the test provokes.
  const isProvoked = (text) => refusals.some((status) => text.includes(`${status}`))
  page.on('console', (message) => {
    if (message.type() === 'error' && !isProvoked(message.text())) problems.push(message.text())
  })
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('request', (request) => {
    if (new URL(request.url()).hostname !== '127.0.0.1') problems.push(request.url())
  })
  onTestFinished(async () => {
    const findings = await seriousFindings(page)
    await context.close()
    expect([...problems, ...findings]).toEqual([])
  })
  return page
}

/** The dashboard of a team server, signed in. Its store has the demo's story unless it is `empty`. */
export async function openDashboard({
  as = {},
  empty,
  checkout,
  models,
  address = newAddress(),
  ...options
} = {}) {
  if (!empty) await tellStory(address)
  const opened = await openStore({ ...address, checkout, models })
  const { url } = await serverOf(opened.store)
  const issued = await opened.owner().tokens.create({ actor: 'tester', role: 'owner', ...as })
  const page = await watchedPage(options)
  await signIn(page, url, issued.token)
  return { ...opened, url, issued, ...controlsOf(page, url) }
}

export function controlsOf(page, url) {
  const dialog = page.getByRole('dialog')
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click()
  const shows = (text, within = page.getByRole('main')) =>
    expect.poll(() => within.innerText()).toContain(text)
  return {
    page,
    dialog,
    press,
    shows,
    lacks: (text, within = page.getByRole('main')) =>
      expect.poll(() => within.innerText()).not.toContain(text),
    says: (text) => shows(text, page.locator('.toast')),
    card: (name) => page.getByRole('region', { name, exact: true }),
    follow: (name, within = page) => within.getByRole('link', { name }).first().click(),
    async go(path) {
      await page.goto(`${url}/#${path}`)
      await page.reload()
      await settled(page)
    },
    /** Fills the open dialog in, checks it with axe, and submits it. */
    async submit(verb, fields = {}) {
      for (const [label, value] of Object.entries(fields)) {
        const field = dialog.getByLabel(new RegExp(`^${label}`))
        const isSelect = await field.evaluate(({ tagName }) => tagName === 'SELECT')
        await (isSelect ? field.selectOption(value) : field.fill(value))
      }
      expect(await seriousFindings(page)).toEqual([])
      await press(verb, dialog)
    },
  }
}

export async function idOf(memory, text) {
  return (await memory.list()).items.find((item) => item.text.includes(text)).id
}

/** Holds back the next request for an operation, until the function that it gives is called. */
export async function delayNext(page, operation) {
  let release: () => void
  const released = new Promise((resolve) => {
    release = resolve
  })
  await page.route(`**/v1/${operation}`, (route) => released.then(() => route.continue()), {
    times: 1,
  })
  return release
}

/** Lets the server carry out an operation, but for its dry runs, and loses the answers. */
export function loseAnswers(page, operation) {
  return page.route(`**/v1/${operation}`, async (route) => {
    if (route.request().postDataJSON().dryRun) return route.continue()
    await route.fetch()
    return route.abort()
  })
}
