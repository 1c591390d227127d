import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { describe, expect, it, onTestFinished } from 'vitest'
import { signIn } from '../support/browser.ts'
import { BIN, commandLine } from '../support/cli.ts'
import { controlsOf, openDashboard, watchedPage } from '../support/dashboard.ts'
import { repository } from '../support/repository.ts'
import { openServer } from '../support/server.ts'

/** The built command, with the links that it has printed. */
async function start(command, options) {
  const child = spawn(process.execPath, [BIN, command], {
    ...options,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(child, 'close')
  onTestFinished(() => child.kill('SIGKILL') && exited)
  const links = []
  createInterface({ input: child.stdout }).on(
    'line',
    (line) => /^http/.test(line) && links.push(line),
  )
  await expect.poll(() => links).toHaveLength(1)
  return { child, exited, links, url: new URL(links[0]).origin }
}

describe('asknown ui', () => {
  it('signs one browser in by each link, and judges anchors in its checkout', async () => {
    const { env, json } = commandLine()
    const checkout = repository({ 'a.txt': 'a' })
    json(['remember', 'Mind the file', '--anchor', 'a.txt'], { cwd: checkout.root })
    checkout.write('a.txt', 'b')
    const { child, links, url } = await start('ui', { env, cwd: checkout.root })

    const first = controlsOf(await watchedPage(), url)
    await first.page.goto(links[0])
    await first.shows('Mind the file')
    expect(first.page.url()).not.toContain('code')
    await first.go('/review?tab=stale')
    await first.shows('+ b')
    await first.press('Still true')
    await first.shows('All clear')

    const second = controlsOf(await watchedPage({ refusals: [401] }), url)
    await second.page.goto(links[0])
    await second.shows('This link is used up')
    child.stdin.write('\n')
    await expect.poll(() => links).toHaveLength(2)
    await second.page.goto(links[1])
    await second.shows('Mind the file')
  })

  it('is refused inside an agent host, and on a server', () => {
    const { run } = commandLine()
    expect(run(['ui'], { env: { CLAUDECODE: '1' } }).stderr).toContain('agent may not run ui')
    expect(run(['ui', '--store', 'http://127.0.0.1:1']).stderr).toContain('its own dashboard')
  })
})

it("asknown demo leaves the user's store alone, and deletes its own", async () => {
  const { env, store, folder } = commandLine()
  const TMPDIR = folder('tmp')
  const { child, exited, links, url } = await start('demo', { env: { ...env, TMPDIR } })
  const { page, shows } = controlsOf(await watchedPage(), url)
  await page.goto(links[0])
  await shows('Ghent')
  const scratch = () => readdirSync(TMPDIR).filter((name) => name.startsWith('asknown-demo'))
  expect(scratch()).toHaveLength(1)
  child.kill('SIGINT')
  expect(await exited).toEqual([0, null])
  expect(scratch()).toEqual([])
  expect(existsSync(store)).toBe(false)
})

describe('on a team server', () => {
  it('refuses a wrong token, and signs out when one is revoked', async () => {
    const { page, owner, issued, follow, press, shows } = await openDashboard({ refusals: [401] })
    await shows('Ghent')
    await owner().tokens.revoke(issued.id)
    await follow('Agents')
    await shows('The token has been revoked')
    expect(await page.evaluate('sessionStorage.length + localStorage.length')).toBe(0)
    await page.getByLabel('Token or JWT').fill('nonsense')
    await press('Sign in')
    await shows('neither a token nor a JWT')
  })

  it('works under a path', async () => {
    const { url, owner, issue } = await openServer({ url: 'http://127.0.0.1/api/memory' })
    await owner().remember('Under a path')
    const { page, shows } = controlsOf(await watchedPage(), url)
    await signIn(page, `${url}/api/memory`, (await issue()).token)
    await shows('Under a path')
  })

  it('runs no script and takes no markup that gets into the page', async () => {
    const { page } = await openDashboard({
      empty: true,
      refusals: ['TrustedHTML', 'Content Security Policy'],
    })
    await expect(page.evaluate("document.body.innerHTML = '<b>x</b>'")).rejects.toThrow(
      'TrustedHTML',
    )
    const outcome = "fetch('data:,x').then(() => 'fetched', () => 'refused')"
    expect(await page.evaluate(outcome)).toBe('refused')
  })
})
