import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { connect } from '../../src/client.ts'
import { trustCodexHooks } from '../hosts/drivers/codex-trust.ts'
import { commandLine } from '../support/cli.ts'
import { provider } from '../support/jwt.ts'
import { HAS_SIGNALS } from '../support/platform.ts'
import { bearing, spawnServer } from '../support/server.ts'
import { texts } from '../support/store.ts'

async function setUp(role = 'owner') {
  const cli = commandLine()
  const made = cli.json(['token', 'create', '--role', role, '--actor', 'app', '--user', 'alice'])
  const server = await spawnServer(cli.env)
  const shop = cli.folder('shop')
  cli.git(shop, 'init')
  const remote = { cwd: shop, env: { ASKNOWN_STORE: server.url, ASKNOWN_TOKEN: made.token } }
  return { ...cli, ...server, ...made, remote }
}

describe('asknown serve', () => {
  it('listens on loopback', async () => {
    expect((await setUp()).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
  })

  it.runIf(HAS_SIGNALS)('finishes a request that is under way at SIGTERM', async () => {
    const { url, token, child, exited, logs, json } = await setUp()
    await connect({ url, token }).list()
    const headers = bearing(token, { Expect: '100-continue' })
    const slow = request(`${url}/v1/remember`, { method: 'POST', headers })
    await once(slow, 'continue')
    child.kill('SIGTERM')
    await logs('draining')
    await expect(fetch(`${url}/readyz`)).rejects.toThrow()
    const [response] = await once(slow.end('{"text":"Just in time"}'), 'response')
    expect(response.resume().statusCode).toBe(200)
    expect(await exited).toEqual([0, null])
    expect(texts(json(['list']))).toEqual(['Just in time'])
  })

  it("takes a provider's settings from a file", async () => {
    const { env, home, file } = commandLine()
    const { settings, sign } = provider()
    const { url } = await spawnServer(
      env,
      '--jwt',
      `${home}/${file('idp.json', JSON.stringify(settings))}`,
    )
    const token = await sign({ sub: 'alice', role: 'reader' })
    expect(await connect({ url, token }).list()).toEqual({ items: [] })
  })

  it('says why it cannot start', async () => {
    const { run, url, file } = await setUp()
    const failing = (...flags) => run(['serve', ...flags], { timeout: 60_000 })
    expect(failing('--port', new URL(url).port)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('in use'),
    })
    expect(failing('--jwt', file('idp.json', '{"issuer":"x"}')).stderr).toContain('jwt.audience')
    for (const flags of [
      ['--port', '70000'],
      ['--host', ''],
      ['--user', 'alice'],
    ])
      expect(failing(...flags).status).toBe(2)
  })
})

describe('asknown token', () => {
  it('makes, lists and revokes tokens', () => {
    const { json, run } = commandLine()
    const create = (...flags) =>
      json(['token', 'create', '--role', 'Agent', '--actor', 'bot', ...flags])
    const made = create('--purpose', 'care', '--expires', '4 March 2099', '--tenant', 'acme')
    expect(made).toMatchObject({
      role: 'agent',
      purpose: 'care',
      narrow: ['project'],
      scope: { tenant: 'acme' },
      expiresAt: '2099-03-04T00:00:00.000Z',
    })
    expect([create('--global').narrow, create('--narrow', 'user').narrow]).toEqual([[], ['user']])
    expect(run(['token', 'list', '--tenant', 'acme']).stdout).toContain(`${made.id}: bot as agent`)
    json(['token', 'revoke', made.id, '--tenant', 'acme'])
    expect(json(['token', 'list', '--tenant', 'acme']).items).toEqual([])
    expect(run(['token', 'create', '--role', 'agent']).status).toBe(2)
  })

  it('prints nothing but the token, for a shell to take', () => {
    const { stdout, stderr } = commandLine().run('tokens create --role agent --actor a'.split(' '))
    expect(stdout).toMatch(/^\S+\n$/)
    expect(stderr).toContain('a as agent')
  })

  it('is not for an agent', () => {
    const args = ['token', 'create', '--role', 'owner', '--actor', 'me']
    expect(commandLine().run(args, { env: { CLAUDECODE: '1' } }).stderr).toMatch(/^FORBIDDEN/)
  })
})

describe('with a server as its store, the command line', () => {
  it("works in the project here, under the token's name", async () => {
    const { json, remote, home, file } = await setUp()
    const { id } = json(['remember', 'We deploy on Fridays', '--actor', 'boss'], remote)
    expect(json(['get', id])).toMatchObject({
      actor: 'app',
      scope: { user: 'alice', project: expect.stringMatching(/^shop/) },
    })
    expect(texts(json(['recall', 'deploy'], remote))).toEqual(['We deploy on Fridays'])
    expect(texts(json(['recall', 'deploy'], { ...remote, cwd: home }))).toEqual([])
    const notes = (text) => ['import', `${home}/${file('notes.md', text)}`]
    expect(json(notes('- Cats purr\n- Dogs bark\n'), remote)).toMatchObject({ stored: 2 })
    expect(json(notes('- Cats purr\n'), remote)).toMatchObject({ stored: 0, withdrawn: 1 })
    expect(json(['forget', id, '--yes'], remote)).toMatchObject({ erased: 1 })
  })

  it("lets teammates' agents share, replace and find by file what holds in their project", async () => {
    const { json, run, remote, file } = await setUp()
    const [ann, bob] = ['ann', 'bob'].map((user) => {
      const flags = ['--role', 'agent', '--actor', user, '--user', user, '--allow-across', 'user']
      const { token } = json(['token', 'create', ...flags])
      return { ...remote, env: { ...remote.env, ASKNOWN_TOKEN: token } }
    })
    const { id } = json(['remember', 'Three retries', '--across', 'user'], ann)
    expect(json(['why', id], bob).text).toBe('Three retries')
    json(['remember', 'Five retries', '--replaces', id, '--anchor', 'retry.ts#limit'], ann)
    expect(texts(json(['recall', 'retries'], bob))).toEqual(['Five retries'])
    file('shop/retry.ts', '')
    const event = {
      hook_event_name: 'PostToolUse',
      cwd: remote.cwd,
      tool_input: { file_path: `${remote.cwd}/retry.ts` },
    }
    expect(run(['hook'], { ...bob, input: JSON.stringify(event) }).stdout).toContain('Five retries')
  })

  it("answers a host's hooks, and passes doctor with an agent's token", async () => {
    const { json, run, remote, url } = await setUp('agent')
    json(['remember', 'We deploy on Fridays'], remote)
    const input = JSON.stringify({
      hook_event_name: 'UserPromptSubmit',
      prompt: 'deploy it',
      cwd: remote.cwd,
    })
    expect(run(['hook'], { ...remote, input }).stdout).toContain('Fridays')
    expect(json(['doctor'], remote).checks).toContainEqual({
      name: 'store',
      ok: true,
      detail: `${url}, as the agent app (user alice)`,
    })
  })

  it('names the cause of a failure, and writes no token into a host’s files', async () => {
    const { run, remote, url, token } = await setUp()
    expect(run(['list', '--store', url]).stderr).toContain('ASKNOWN_TOKEN')
    expect(run(['list', '--user', 'bob'], remote).stderr).toMatch(/^FORBIDDEN: scope.user/)
    expect(run(['list', '--purpose', 'care'], remote).stderr).toContain('part of the token')
    expect(run(['list', '--store', new URL(url).host]).stderr).toContain('http://')
    expect(run(['list', '--store', `${url}/mcp`], remote).stderr).toContain('without /v1 or /mcp')
    expect(run(['backup', 'file'], remote).stderr).toContain("server's URL")
    const { stdout } = run(['connect', 'cursor', '--print'], remote)
    expect(stdout).toContain(`"${url}"`)
    expect(stdout).toContain('{env:ASKNOWN_TOKEN}')
    expect(stdout).not.toContain(token)
  })

  it('has each host pass on its token, and leaves what the user added to an entry', async () => {
    const { json, remote, home } = await setUp('agent')
    const put = (path, text) => {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), text)
      return () => readFileSync(join(home, path), 'utf8')
    }
    const codex = put('.codex/config.toml', '[mcp_servers.asknown]\nenv_vars = ["HTTPS_PROXY"]\n')
    const own = { mcpServers: { asknown: { env: { ASKNOWN_TOKEN: '$WORK_TOKEN' } } } }
    const windsurf = put('.codeium/windsurf/mcp_config.json', JSON.stringify(own))
    const hosts = ['cursor', 'vscode', 'codex', 'gemini-cli']
    for (const _ of [1, 2]) json(['connect', ...hosts, 'windsurf', '--yes'], remote)
    expect(codex()).toContain('env_vars = ["HTTPS_PROXY", "ASKNOWN_TOKEN"]')
    expect(JSON.parse(windsurf())).toMatchObject(own)
    trustCodexHooks(home, join(home, 'none'))
    const { checks } = json(['doctor'], remote)
    for (const name of hosts) {
      expect(checks).toContainEqual({ name, ok: true, detail: expect.stringContaining('starts,') })
    }
  })
})
