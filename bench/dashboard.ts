import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { type MemoryInput, open } from 'asknown'
import { type Browser, chromium } from 'playwright-core'
import which from 'which'
import { chunks } from '../src/model/collections.ts'
import { inScratchFolder, ratio, sideBySide } from './measure.ts'

const SIZES = { large: 100_000, small: 1000 }
const ROUNDS = 5
const BIN = new URL('../dist/cli/main.cjs', import.meta.url)

const lines = readFileSync(new URL('coding/notes.jsonl', import.meta.url), 'utf8').trim()
const notes: MemoryInput[] = lines.split('\n').map((line) => JSON.parse(line))

/** Loads a screen afresh, and waits until all its parts are there. */
type Visit = (path: string) => Promise<void>

/** One memory in 50 makes a claim, on one of 200 keys. Gives the id of the first. */
async function fill(location: string, size: number): Promise<string> {
  const inputs = Array.from({ length: size }, (_, at) => ({
    text: `${notes[at % notes.length]?.text} (${at})`,
    claims: at % 50 === 0 ? [{ key: `setting.${at % 10_000}`, value: at }] : [],
  }))
  const store = await open({ location })
  const memory = store.as({ actor: 'bench', role: 'owner', scope: { project: 'shop' } })
  const ids: string[] = []
  for (const some of chunks(inputs, 10_000))
    ids.push(...(await memory.rememberAll(some)).map(({ id }) => id))
  await store.as({ actor: 'bot', role: 'agent' }).remember('An agent was here')
  await store.close()
  return ids[0] ?? ''
}

function withDashboard(
  browser: Browser,
  size: number,
  work: (visit: Visit) => Promise<void>,
): Promise<void> {
  return inScratchFolder(async (location) => {
    const id = await fill(location, size)
    const flags = ['ui', '--store', location, '--owner']
    const ui = spawn(process.execPath, [BIN.pathname, ...flags], {
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    try {
      const [link] = await once(createInterface({ input: ui.stdout }), 'line')
      const page = await browser.newPage()
      const settled = page.locator('body:has(h1):not(:has([aria-busy], [role=alert]))')
      await page.goto(link)
      await settled.waitFor()
      await work(async (path) => {
        await page.goto('about:blank')
        await page.goto(`${new URL(link).origin}/#${path.replace('ID', id)}`)
        await settled.waitFor()
      })
    } finally {
      ui.kill()
      await once(ui, 'close')
    }
  })
}

const SCREENS = [
  '/memories',
  '/memories?q=why+do+webhooks+retry',
  '/memories?standing=archived',
  '/memories/ID',
  '/time',
  '/review?tab=stale',
  '/agents/trust?actor=bot',
  '/views?project=shop',
  '/views?project=shop&view=topics',
  '/lifecycle',
  '/audit',
  '/people?person=ann',
  '/posture',
]

const browser = await chromium.launch({
  executablePath: which.sync('chromium'),
  args: ['--disable-gpu', '--disable-background-networking'],
})
await withDashboard(browser, SIZES.large, (large) =>
  withDashboard(browser, SIZES.small, async (small) => {
    for (const path of SCREENS)
      console.log(path, ratio(await sideBySide(Array<string>(ROUNDS).fill(path), large, small)))
  }),
)
await browser.close()
