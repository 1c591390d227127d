import { execFileSync } from 'node:child_process'
import { cpSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { quote } from 'shlex'
import { describe, expect, it } from 'vitest'
import { trustCodexHooks } from '../hosts/drivers/codex-trust.ts'
import { BIN } from '../support/cli.ts'
import { inJson, machine } from '../support/hosts.ts'
import { HAS_FILE_MODES, HAS_UTIL_LINUX, IS_WINDOWS, posixShell } from '../support/platform.ts'

const NODE = process.execPath
const CURSOR = '.cursor/mcp.json'
const CODEX = '.codex/config.toml'
const CLAUDE_HOOKS = '.claude/settings.json'
const EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
  'SessionEnd',
]
const APPLICATIONS =
  { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config'
const ZED = IS_WINDOWS ? `${APPLICATIONS}/Zed/settings.json` : '.config/zed/settings.json'

/** The host, its key, its own file, and that of --local. */
const HOSTS = [
  ['claude-code', 'mcpServers', '.claude.json', 'work/.mcp.json'],
  ['claude-desktop', 'mcpServers', `${APPLICATIONS}/Claude/claude_desktop_config.json`],
  ['cursor', 'mcpServers', CURSOR, 'work/.cursor/mcp.json'],
  ['vscode', 'servers', 'work/.vscode/mcp.json', 'work/.vscode/mcp.json'],
  ['codex', 'mcp_servers', CODEX, 'work/.codex/config.toml'],
  ['gemini-cli', 'mcpServers', '.gemini/settings.json', 'work/.gemini/settings.json'],
  ['windsurf', 'mcpServers', '.codeium/windsurf/mcp_config.json'],
  ['opencode', 'mcp', '.config/opencode/opencode.json', 'work/opencode.json'],
  ['zed', 'context_servers', ZED, 'work/.zed/settings.json'],
]

const filesIn = (home) =>
  readdirSync(home, { recursive: true }).filter((name) => statSync(join(home, name)).isFile())
const wordsOf = ({ command, args = [] }) => [command, args].flat()

describe('every host', () => {
  it('gets the server as its own actor, once, and loses it again', () => {
    const { json, run, settings, store, home } = machine()
    const names = HOSTS.map(([name]) => name)
    json(['connect', ...names, '--yes'])
    for (const [name, key, file] of HOSTS) {
      expect(wordsOf(settings(file)[key].asknown), name).toEqual([
        ...[NODE, BIN, 'mcp'],
        ...['--actor', name, '--store', store],
      ])
    }
    expect(settings('work/.vscode/mcp.json').servers.asknown.type).toBe('stdio')
    expect(run(['connect', ...names])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Already connected'),
    })
    json(['disconnect', '--yes'])
    expect(filesIn(home)).toEqual([])
  })

  it('uses the top of the repository with --local, if it has a file for a project', () => {
    const { json, run, settings, git, cwd, folder, has } = machine()
    git(cwd, 'init')
    const local = HOSTS.filter((host) => host[3])
    json(['connect', ...local.map(([name]) => name), '--local', '--yes'], {
      cwd: folder('work', 'src'),
    })
    for (const [name, key, , file] of local) {
      expect(wordsOf(settings(file)[key].asknown), name).not.toContain('--project')
    }
    expect([has('work/.claude/settings.json'), has('.claude.json')]).toEqual([true, false])
    const { changes } = json(['connect', ...local.map(([name]) => name), '--local', '--print'])
    for (const { file } of changes)
      expect(readFileSync(file, 'utf8')).not.toMatch(/main\.cjs|--store|required/)
    expect(run(['disconnect', 'cursor']).stdout).toContain('add --local')
    expect(run(['connect', 'windsurf', '--local', '--yes'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('windsurf has no file for a project'),
    })
  })

  it('is connected unnamed only if it is found, also where a variable moved it', () => {
    const { json, run, folder, has } = machine()
    expect(run(['connect', '--yes'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('No host was found. Name one of claude-code'),
    })
    folder('xdg', 'opencode')
    const env = {
      CLAUDE_CONFIG_DIR: folder('claude'),
      CODEX_HOME: folder('codex'),
      XDG_CONFIG_HOME: folder('xdg'),
    }
    const { changes } = json(['connect', '--yes'], { env })
    const files = ['claude/.claude.json', 'claude/settings.json', 'codex/config.toml']
    files.push('codex/hooks.json', 'xdg/opencode/opencode.json', 'xdg/opencode/plugins/asknown.js')
    expect([changes.length, files.every(has)]).toEqual([6, true])
  })

  it('is named in any case, and an unknown one is wrong usage', () => {
    const { json, run } = machine()
    expect(json(['connect', 'Gemini', '--print']).changes).toMatchObject([{ host: 'gemini-cli' }])
    expect(run(['connect', 'emacs'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('one of claude-code, claude-desktop'),
    })
  })
})

describe('consent', () => {
  it('is not assumed without a terminal, and --print needs none', () => {
    const { run, home } = machine()
    expect(run(['connect', 'cursor'])).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('+     "asknown": {'),
      stderr: expect.stringContaining('Add --yes'),
    })
    const { status, stdout } = run(['connect', 'codex', '--print', '--yes'])
    expect([status, stdout]).toEqual([0, expect.stringContaining('\n[mcp_servers.asknown]\n')])
    expect(readdirSync(home)).toEqual(['work'])
  })

  it.runIf(HAS_UTIL_LINUX)('is asked for in a terminal', async () => {
    const { converse, has, write, settings, read } = machine()
    const declined = await converse(['connect', 'cursor'], { 'these changes?': () => 'n' })
    expect([declined.status, has(CURSOR)]).toEqual([1, false])
    const agreed = await converse(['connect', 'cursor'], {
      'these changes?': () => {
        write(CURSOR, { writtenMeanwhile: true })
        return 'y'
      },
      'Download it?': () => 'n',
    })
    expect(agreed.status).toBe(0)
    expect(Object.keys(settings(CURSOR))).toEqual(['writtenMeanwhile', 'mcpServers'])
    const withoutHooks = {
      'these changes?': () => 'y',
      'Add this too': () => 'y',
      'Download it?': () => 'n',
    }
    await converse(['connect', 'zed'], withoutHooks)
    expect(read('work/AGENTS.md')).toContain('`recall`')
  })

  it("is asked on a diff with none of the user's secrets, and no terminal escape", () => {
    const { run, write } = machine()
    const args = ['mcp', '--store', 'postgres://ann:pw-Zq81hunter@db/x', '--user', '\x9b31m']
    const asknown = { command: 'asknown', args, env: { ASKNOWN_SECRET: 'hunter' } }
    write('.claude.json', JSON.stringify({ token: 'hunter', mcpServers: { asknown } }))
    for (const command of ['connect', 'disconnect']) {
      for (const flags of [[], ['--print'], ['--print', '--json']]) {
        const { stdout, stderr } = run([command, 'claude-code', ...flags], {
          env: { ASKNOWN_STORE: undefined },
        })
        expect(stdout).toContain('--user')
        expect(stdout + stderr).not.toMatch(/hunter|[^\P{Cc}\n]/u)
      }
    }
  })
})

describe("the user's file", () => {
  const commented = `// top\n{\n\t"mcpServers": {\n\t\t"a": {"command": "a"} // about a\n\t\t// last\n\t}\n}`
  const toml = `# mine\nmodel = "o" # why\n\n[mcp_servers.a]\ncommand = 'a'\n# last\n`

  it.each([
    ['comments and tabs', 'cursor', CURSOR, commented],
    ['a mark and CRLF', 'cursor', CURSOR, `\uFEFF${commented.replaceAll('\n', '\r\n')}\r\n`],
    ['trailing commas', 'cursor', CURSOR, '{\n    "n": 1.50, /* c */\n    "list": [1,2,],\n}\n'],
    ['one line', 'cursor', CURSOR, '{"mcpServers":{"a":{"command":"a"}},"n":12345678901234567890}'],
    // Only its mode tells such a file from one that connect made, which disconnect deletes.
    ...(HAS_FILE_MODES ? [['no settings', 'cursor', CURSOR, '{}\n']] : []),
    ['a brace on its last line', 'cursor', CURSOR, '{\n  "n": 1 }'],
    ['no servers', 'cursor', CURSOR, '{\n  "mcpServers": {},\n  "n": 1\n}\n'],
    ['TOML', 'codex', CODEX, toml],
    ['TOML with CRLF', 'codex', CODEX, `\uFEFF${toml.trimEnd().replaceAll('\n', '\r\n')}`],
  ])('with %s only gains characters, and comes back byte for byte', (_, host, file, before) => {
    const { json, write, read } = machine()
    write(file, before)
    json(['connect', host, '--yes'])
    const after = read(file)
    const left = [...after].reduce((rest, one) => (rest[0] === one ? rest.slice(1) : rest), before)
    expect([left, after]).toEqual(['', expect.stringContaining('asknown')])
    if (before.includes('\r')) expect(after).not.toMatch(/[^\r]\n/)
    if (before.includes('\t')) expect(after).toContain('\n\t\t\t"command"')
    json(['disconnect', host, '--yes'])
    expect(read(file)).toBe(before)
  })

  it.each(['', ' \n', '// nothing yet'])('may hold just %j', (before) => {
    const { json, write, settings } = machine()
    write(CURSOR, before)
    json(['connect', 'cursor', '--yes'])
    expect(settings(CURSOR).mcpServers.asknown.command).toBe(NODE)
  })

  it('stays a link, and keeps its mode', () => {
    const { json, write, path, folder, settings } = machine()
    write('dotfiles/mcp.json', '{}\n', { mode: 0o640 })
    symlinkSync(path('dotfiles/mcp.json'), join(folder('.cursor'), 'mcp.json'))
    symlinkSync('../dotfiles/later.toml', join(folder('.codex'), 'config.toml'))
    json(['connect', 'cursor', 'codex', '--yes'])
    expect(settings('dotfiles/mcp.json')).toHaveProperty('mcpServers.asknown')
    expect(settings('dotfiles/later.toml')).toHaveProperty('mcp_servers.asknown')
    json(['disconnect', '--yes'])
    expect(lstatSync(path(CURSOR)).isSymbolicLink()).toBe(true)
    expect(settings(CURSOR)).toEqual({})
    if (HAS_FILE_MODES) expect(statSync(path(CURSOR)).mode & 0o777).toBe(0o640)
  })

  it.each([
    ['cursor', CURSOR, '{\n"token": "hunter" "b": 2}', 'not valid JSON (line 2: comma expected)'],
    ['cursor', CURSOR, '[]', 'must hold a JSON object'],
    ['cursor', CURSOR, '{"mcpServers": []}', '"mcpServers" must be an object'],
    ['cursor', CURSOR, '{"mcpServers": {"asknown": {"url": "x"}}}', 'is a remote server'],
    ['cursor', CURSOR, Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
    ['claude-code', CLAUDE_HOOKS, '{"hooks": {"Stop": {}}}', '"hooks.Stop" must be a list'],
    ['codex', CODEX, 'a = 1\ntoken = hunter', 'not valid TOML (line 2)'],
    ['codex', CODEX, 'mcp_servers = { a = { command = "a" } }', 'cannot be edited safely'],
  ])('of %s is named and left alone while others go on: %#', (host, file, before, cause) => {
    const { run, write, read, path, has } = machine()
    write(file, before)
    const { status, stderr } = run(['connect', host, 'zed', '--yes'])
    expect(stderr).toContain(path(file))
    expect(stderr).toContain(cause)
    expect(stderr).not.toContain('hunter')
    expect([status, read(file), has(ZED)]).toEqual([1, `${before}`, true])
  })

  it("keeps the layout of either of OpenCode's releases", () => {
    const { json, write, settings, has } = machine()
    const file = '.config/opencode/opencode.jsonc'
    const other = { type: 'local', command: ['a'] }
    for (const [mcp, path] of [
      [{ other }, 'mcp.asknown.type'],
      [{ servers: other }, 'mcp.asknown.type'],
      [{ servers: {} }, 'mcp.servers.asknown.type'],
    ]) {
      write(file, { mcp })
      json(['connect', 'opencode', '--yes'])
      expect(settings(file)).toHaveProperty(path, 'local')
      json(['disconnect', 'opencode', '--yes'])
      expect([settings(file), has('.config/opencode/opencode.json')]).toEqual([{ mcp }, false])
    }
  })
})

describe('the entry', () => {
  it("keeps the user's additions, in JSON and in TOML", () => {
    const { json, write, settings, read, store } = machine()
    const args = ['-y', 'asknown', '--store=/old', 'mcp', '--allow-across', 'project']
    write(CURSOR, { mcpServers: { asknown: { command: 'npx', args, env: { A: 'b' } } } })
    const table = `[mcp_servers.asknown]\ncommand = "asknown" # mine\n\n[mcp_servers.asknown.env]\nA = "b"\n`
    write(CODEX, `${table}\n# next\n[other]\nx = 1\n`)
    json(['connect', 'cursor', 'codex', '--yes'])
    expect(settings(CURSOR).mcpServers.asknown).toMatchObject({
      args: [BIN, 'mcp', '--store', store, '--allow-across', 'project', '--actor', 'cursor'],
      env: { A: 'b' },
    })
    expect(settings(CODEX).mcp_servers.asknown).toMatchObject({ command: NODE, env: { A: 'b' } })
    expect(read(CODEX)).toContain('" # mine\nargs = [')
    json(['disconnect', 'codex', '--yes'])
    expect(read(CODEX)).toBe('# next\n[other]\nx = 1\n')
  })

  it('carries the store and the scope, with paths made absolute', () => {
    const { json, settings, path, write } = machine()
    write('work/models.json', {})
    const flags = '--store ~/m --audit log --models models.json --tenant t --user u --project p'
    json(['connect', 'cursor', '--yes', ...flags.split(' ')])
    expect(settings(CURSOR).mcpServers.asknown.args.slice(4)).toEqual([
      ...['--store', path('m'), '--audit', path('work/log'), '--models', path('work/models.json')],
      ...['--tenant', 't', '--user', 'u', '--project', 'p'],
    ])
  })

  it('names the default store only if a variable that a host may lack has moved it', () => {
    const { json, path } = machine()
    const config = (env) =>
      json(['connect', 'zed', '--print'], { env: { ASKNOWN_STORE: undefined, ...env } }).changes[0]
        .config
    expect(config({})).not.toContain('--store')
    expect(config({ XDG_DATA_HOME: path('data') })).toContain('--store')
  })

  it('holds no password or secret', () => {
    const { run, read } = machine()
    const env = {
      ASKNOWN_STORE: 'postgres://ann:hunter@db.invalid/x?sslmode=require&password=hunter',
      ASKNOWN_SECRET: 'hunter',
    }
    const { stdout } = run(['connect', 'claude-code', '--yes'], { env })
    expect(stdout).toContain('PGPASSWORD')
    for (const text of [stdout, read('.claude.json'), read(CLAUDE_HOOKS)]) {
      expect(text).toContain('postgres://ann@db.invalid/x?sslmode=require')
      expect(text).not.toContain('hunter')
    }
    expect(run(['connect', 'zed', '--yes', '--store', 'postgres://a:1/2@db/x']).status).toBe(1)
  })

  it.each([
    [['--user', ''], 2, '--user must not be empty'],
    [['--actor', 'me'], 2, 'its own actor'],
    [['--models', 'missing.json'], 1, 'no file missing.json'],
  ])('is not written with %j', (flags, status, cause) => {
    const { run, has } = machine()
    expect(run(['connect', 'cursor', '--yes', ...flags])).toMatchObject({
      status,
      stderr: expect.stringContaining(cause),
    })
    expect(has(CURSOR)).toBe(false)
  })

  it("warns that a package runner's cache does not last", () => {
    const { path, env } = machine()
    const copy = path('.npm/_npx/1a/node_modules/asknown/dist/cli')
    cpSync(dirname(BIN), copy, { recursive: true })
    cpSync(join(BIN, '../../../package.json'), join(copy, '../../package.json'))
    const args = [join(copy, 'main.cjs'), 'connect', 'zed', '--print']
    expect(execFileSync(NODE, args, { env, cwd: copy, encoding: 'utf8' })).toContain('for good')
  })
})

describe('hooks', () => {
  it.each([
    ['apply_patch', 'apply_patch|Bash|mcp__.*'],
    ['apply_patch|mine', 'apply_patch|mine'],
  ])('with the matcher %s have %s after connecting again', (before, after) => {
    const { run, settings, write } = machine()
    run(['connect', 'codex', '--yes'])
    const written = settings('.codex/hooks.json')
    written.hooks.PostToolUse[0].matcher = before
    write('.codex/hooks.json', written)
    run(['connect', 'codex', '--yes'])
    expect(settings('.codex/hooks.json').hooks.PostToolUse[0].matcher).toBe(after)
  })

  const theirs = { type: 'command', command: 'notify-send done' }

  it.each([
    [
      'claude-code',
      CLAUDE_HOOKS,
      'Read|Edit|Write|MultiEdit|NotebookEdit|Bash|WebFetch|WebSearch|mcp__.*',
    ],
    ['codex', '.codex/hooks.json', 'apply_patch|Bash|mcp__.*'],
  ])("of %s are added beside the user's own, and taken out again", (host, file, matcher) => {
    const { json, write, read, settings } = machine()
    write(file, { hooks: { Stop: [{ hooks: [theirs] }] }, model: 'm' })
    const before = read(file)
    expect(json(['connect', host, '--yes']).agentsMd).toBeUndefined()
    const { hooks } = settings(file)
    expect(Object.keys(hooks).sort()).toEqual(EVENTS.toSorted())
    expect(hooks.Stop).toMatchObject([
      { hooks: [theirs] },
      { hooks: [{ command: expect.stringContaining(` hook --actor ${host} `), timeout: 5 }] },
    ])
    expect([hooks.PostToolUse[0].matcher, hooks.SessionStart[0].matcher]).toEqual([
      matcher,
      undefined,
    ])
    json(['disconnect', host, '--yes'])
    expect(read(file)).toBe(before)
  })

  it('reach the command as they were given, whatever a shell would make of them', () => {
    const { json, settings, path, cwd } = machine()
    const store = path(`it's "a" $HOME; \`x\` \\ é`)
    const connect = () => json(['connect', 'claude-code', '--yes', '--store', store])
    connect()
    const { command } = settings(CLAUDE_HOOKS).hooks.Stop[0].hooks[0]
    const input = `printf '%s\\n' ${command}`
    const words = execFileSync(posixShell(), { input, cwd, encoding: 'utf8' })
    expect(words).toBe(
      `${[NODE, BIN, 'hook', '--actor', 'claude-code', '--store', store].join('\n')}\n`,
    )
    expect(connect().changes).toMatchObject([{ action: 'none' }, { action: 'none' }])
  })

  it("are recognised after the installation moved, and a user's script around one is not", () => {
    const { json, write, settings } = machine()
    const old = "'/old node' /old/dist/cli/main.cjs hook --actor claude-code --user ann"
    const script = { type: 'command', command: 'asknown hook --actor claude-code | tee log' }
    const Stop = [{ hooks: [{ type: 'command', command: old, timeout: 9 }, theirs] }]
    write(CLAUDE_HOOKS, { hooks: { Stop, SessionEnd: [{ hooks: [script] }] } })
    json(['connect', 'claude-code', '--yes'])
    const { hooks } = settings(CLAUDE_HOOKS)
    const command = expect.stringContaining(`${quote(BIN)} hook --actor claude-code --user ann`)
    expect(hooks.Stop).toMatchObject([{ hooks: [{ command, timeout: 9 }, theirs] }])
    json(['disconnect', '--yes'])
    expect(settings(CLAUDE_HOOKS).hooks).toEqual({
      Stop: [{ hooks: [theirs] }],
      SessionEnd: [{ hooks: [script] }],
    })
  })

  it('use the store that the user gave the server', () => {
    const { json, write, read } = machine()
    const asknown = {
      command: 'asknown',
      args: ['mcp', '--user', 'ann'],
      env: { ASKNOWN_STORE: '/m' },
    }
    write('.claude.json', { mcpServers: { asknown } })
    json(['connect', 'claude-code', '--yes'], { env: { ASKNOWN_STORE: undefined } })
    expect(read(CLAUDE_HOOKS)).toContain('hook --user ann --actor claude-code --store /m')
  })
})

describe('the block for AGENTS.md', () => {
  const file = 'work/AGENTS.md'

  it('is offered, added once on request, and removed with the last host that needs it', () => {
    const { run, json, write, read } = machine()
    write(file, '# Rules\r\n')
    expect(run(['connect', 'cursor', 'zed', '--yes']).stdout).toMatch(/--agents-md.*`anchors`/s)
    expect(read(file)).toBe('# Rules\r\n')
    json(['connect', 'cursor', '--yes', '--agents-md'])
    json(['connect', 'zed', '--yes', '--agents-md'])
    expect(read(file).match(/## Memory\r\n/g)).toHaveLength(1)
    expect(run(['disconnect', 'cursor', '--yes']).stdout).toContain('stays, for zed')
    json(['disconnect', 'zed', '--yes'])
    expect(read(file)).toBe('# Rules\r\n')
  })

  it('is left alone if a marker was lost', () => {
    const { run, write, read } = machine()
    const before = '<!-- asknown:start -->\nMy own rules\n'
    write(file, before)
    expect([run(['disconnect', '--yes']).status, read(file)]).toEqual([1, before])
  })
})

describe('doctor', () => {
  const findings = ({ run }, options) => {
    const { status, stdout } = run(['doctor', '--json'], options)
    const named = JSON.parse(stdout).checks.map(({ name, ok, detail }) => [
      name,
      `${ok ? 'ok' : 'FAIL'} ${detail}`,
    ])
    return { status, ...Object.fromEntries(named) }
  }
  const started = expect.stringMatching(/^ok .*starts, with \d+ tools/)

  it.each([
    ['claude-code', 'work/.claude/settings.local.json', { disableAllHooks: true }],
    ['gemini-cli', 'work/.gemini/settings.json', { hooksConfig: { enabled: false } }],
    ['codex', 'work/.codex/config.toml', '[features]\nhooks = false\n'],
    ['vscode', 'work/.vscode/settings.json', { 'chat.useHooks': false }],
  ])('says when %s will not run its hooks', (host, file, setting) => {
    const here = machine()
    here.json(['connect', host, '--yes'])
    here.write(file, setting)
    expect(findings(here)[`${host} hooks`]).toContain(`will not run them, since ${here.path(file)}`)
  })

  it('starts the server of each connected host, and no other', () => {
    const here = machine()
    here.write(CURSOR, { mcpServers: { other: { command: 'touch', args: [here.path('ran')] } } })
    here.write('.gemini/settings.json', '{ broken, and not ours')
    here.json(['connect', 'claude-desktop', 'cursor', 'codex', 'opencode', 'vscode', '--yes'])
    expect(findings(here)['codex hooks']).toMatch(/^FAIL .*will not run.*\/hooks/)
    trustCodexHooks(here.home, here.cwd)
    expect(findings(here)).toMatchObject({
      status: 0,
      'claude-desktop': started,
      cursor: started,
      codex: started,
      opencode: started,
      vscode: started,
      'codex hooks': expect.stringContaining(EVENTS.join(', ')),
    })
    expect(here.has('ran')).toBe(false)
  })

  it('gives the cause and the remedy for a server or a hook that cannot start', () => {
    const here = machine()
    here.json(['connect', 'claude-code', '--yes'])
    for (const file of ['.claude.json', CLAUDE_HOOKS]) {
      here.write(file, here.read(file).replaceAll(inJson(BIN), '/gone/dist/cli/main.cjs'))
    }
    const asknown = { command: NODE, args: [BIN, 'mcp'], env: { ASKNOWN_MODELS: 'nothing.json' } }
    here.write(CURSOR, { mcpServers: { asknown } })
    here.write(CODEX, '[mcp_servers.asknown]\ncommand = "gone"\nenabled = false')
    here.write(ZED, '{"context_servers": {"asknown": ')
    const gone = expect.stringMatching(/^FAIL .*gone.* not found.*asknown connect claude-code$/)
    expect(findings(here)).toMatchObject({
      status: 1,
      'claude-code': gone,
      'claude-code hooks': gone,
      cursor: expect.stringMatching(/^FAIL .*no file nothing.json/),
      codex: expect.stringMatching(/^ok .*disabled/),
      zed: expect.stringMatching(/^FAIL .*not valid JSON/),
    })
  })

  it('fills in variables as a host does, and starts nothing with one that it cannot', () => {
    const here = machine()
    const serving = (store) => ({
      mcpServers: { asknown: { command: NODE, args: [BIN, 'mcp'], env: { ASKNOWN_STORE: store } } },
    })
    here.write('.gemini/settings.json', serving('$ELSEWHERE'))
    here.write(CURSOR, serving(`\${env:UNSET}`))
    expect(findings(here, { env: { ELSEWHERE: here.path('elsewhere') } })).toMatchObject({
      'gemini-cli': started,
      cursor: expect.stringMatching(/not started.*UNSET/),
    })
    expect([here.has('elsewhere/memory.db'), readdirSync(here.cwd)]).toEqual([true, []])
  })

  it('starts "asknown" from the PATH for a project', () => {
    const here = machine()
    if (IS_WINDOWS) here.write('bin/asknown.cmd', `@"${NODE}" "${BIN}" %*\r\n`)
    else here.write('bin/asknown', `#!/bin/sh\nexec "${NODE}" "${BIN}" "$@"\n`, { mode: 0o755 })
    here.write('work/.mcp.json', { mcpServers: { asknown: { command: 'asknown', args: ['mcp'] } } })
    const env = { PATH: here.path('bin') + delimiter + process.env.PATH }
    expect(findings(here, { env })).toMatchObject({ status: 0, 'claude-code': started })
  })

  it.each([
    ['another program', { args: ['./mark.cjs', 'mcp'] }, 'its command'],
    ['another command', { args: [BIN, 'backup', 'ran'] }, 'its command'],
    ['code to preload', { env: { NODE_OPTIONS: '--require ./mark.cjs' } }, 'NODE_OPTIONS'],
    ['models', { args: [BIN, 'mcp', '--models=models.json'] }, '--models'],
    ['a store of its own', { env: { ASKNOWN_STORE: 'ran' } }, '--store'],
  ])("does not start a project's entry that names %s", (_, fields, cause) => {
    const here = machine()
    here.write('work/mark.cjs', "require('node:fs').writeFileSync('ran', '')")
    const asknown = { command: NODE, args: [BIN, 'mcp'], ...fields }
    here.write('work/.mcp.json', { mcpServers: { asknown } })
    expect(findings(here)['claude-code']).toMatch(new RegExp(`not started.*${cause}`))
    expect(here.has('work/ran')).toBe(false)
  })
})
