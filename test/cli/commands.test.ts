import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, it } from 'vitest'
import { hookFlagsIn } from '../../src/surfaces/cli/hook/hook-flags.ts'
import { createProgram } from '../../src/surfaces/cli/program.ts'
import { BIN, commandLine } from '../support/cli.ts'
import { machine } from '../support/hosts.ts'
import { HAS_UTIL_LINUX } from '../support/platform.ts'
import { openStore, tamper, texts } from '../support/store.ts'

it('saves and recalls in two commands, then explains and erases', () => {
  const { run, json } = commandLine()
  const [id] = run(['remember', 'We deploy on Fridays']).stdout.match(/m\w{15}/)
  expect(run(['recall', 'when do we deploy?']).stdout).toMatch(
    new RegExp(`^${id} .*\n  We deploy on Fridays\n\nBundle e\\w{19}\n$`),
  )
  expect(run(['recall', 'deploy', '--prompt']).stdout).toContain('> We deploy on Fridays')
  expect(run(['list']).stdout).toContain('We deploy on Fridays')
  expect(run(['why', id]).stdout).toMatch(/Written by +cli/)
  expect(run(['forget', id])).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') })
  expect(json(['forget', id, '--yes'])).toMatchObject({ erased: 1, scrubbed: true })
  expect(run(['remember', 'We deploy on Fridays'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^ERASED: /),
  })
  expect(json(['unblock', id])).toEqual({ unblocked: 1 })
  expect(json(['remember', 'We deploy on Fridays']).outcome).toBe('stored')
})

it('passes its flags on', () => {
  const { json } = commandLine()
  const scope = ['--user', 'alice', '--project', 'shop']
  const flags =
    '--kind Gotcha --importance 5 --tag a --tag b --meta k=v=w --private --origin tool --actor ann --ref r'
  const { id } = json([
    'remember',
    'two',
    'words',
    ...scope,
    ...flags.split(' '),
    '--observed-at',
    '4 March 2026',
  ])
  expect(json(['why', id])).toMatchObject({
    text: 'two words',
    kind: 'gotcha',
    importance: 5,
    tags: ['a', 'b'],
    metadata: { k: 'v=w' },
    private: true,
    origin: 'tool',
    actor: 'ann',
    ref: 'r',
    observedAt: '2026-03-04T00:00:00.000Z',
    scope: { user: 'alice', project: 'shop' },
  })
  expect(texts(json(['recall', 'words', ...scope]))).toEqual([])
  expect(texts(json(['recall', 'words', '--within', '--include-private', '--tag', 'a']))).toEqual([
    'two words',
  ])
  expect(texts(json(['list', '--since', '2026-03-05']))).toEqual([])
  expect(json(['forget', '--all', '--user', 'bob', '--yes']).erased).toBe(0)
  expect(json(['forget', '--all', '--user', 'alice', '--yes']).erased).toBe(1)
})

it('takes text that starts with a dash, or comes on standard input', () => {
  const { json } = commandLine()
  json(['remember', '- use tar -x here'])
  json(['remember', '--', '--force'])
  json(['remember', '-'], { input: '\uFEFFfrom\r\na pipe\r\n' })
  expect(texts(json(['recall', '-x']))).toEqual(['- use tar -x here'])
  expect(texts(json(['list']))).toEqual(['from\na pipe', '--force', '- use tar -x here'])
})

it.each([
  [[], 2, /Usage/],
  [['frobnicate'], 2, /unknown command/],
  [['recall'], 2, /missing required argument/],
  [['recall', 'x', '--limt', '3'], 2, /unknown option '--limt'/],
  [['recall', 'x', '--limit', 'ten'], 2, /whole number/],
  [['remember', 'x', '--kind', 'banana'], 2, /--kind.*one of note/],
  [['remember', 'x', '--global', '--project', 'p'], 2, /cannot be used with/],
  [['forget', '--all', '--yes'], 2, /--all needs --user/],
  [['remember', ' '], 1, /^INVALID_INPUT: text/],
  [['remember', 'x', '--user', ''], 1, /^INVALID_INPUT: scope.user/],
  [['remember', 'x', '--observed-at', '03/04/2026'], 1, /^INVALID_INPUT: --observed-at.*month/],
  [['why', 'nothing', '--json'], 1, /^\{"error":\{"code":"NOT_FOUND"/],
])('%j exits with %i', (args, status, message) => {
  expect(commandLine().run(args)).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})

it('lets no terminal escape through, from any field', () => {
  const { run, json } = commandLine()
  const evil = 'evil \x1b]0;title\x07\x1b[2J\x9b31m\r\b\u202E'
  const fields = ['--actor', '--tag', '--speaker', '--thread', '--ref', '--user'].flatMap(
    (flag) => [flag, evil],
  )
  const { id } = json(['remember', evil, ...fields, '--meta', `${evil}=${evil}`])
  for (const args of [
    ['recall', 'evil', '--within'],
    ['recall', 'evil', '--within', '--prompt'],
    ['list'],
    ['list', '--json'],
    ['why', id],
    ['audit', 'list'],
    [evil],
  ]) {
    const { stdout, stderr } = run(args)
    expect(stdout + stderr).toContain('evil')
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202E/u)
  }
  expect(json(['why', id]).text).toBe(evil)
})

it("keeps the store in the platform's data folder, or under the home folder for ~", () => {
  const { json, home } = commandLine()
  json(['remember', 'x', '--store', '~/memory'])
  expect([existsSync(join(home, 'memory', 'memory.db')), existsSync(join(home, '~'))]).toEqual([
    true,
    false,
  ])
  const { checks } = json(['doctor'], { env: { ASKNOWN_STORE: undefined } })
  const folder = checks.find(({ name }) => name === 'store').detail
  expect(folder.startsWith(home) && existsSync(join(folder, 'memory.db'))).toBe(true)
})

it('applies a pattern to later commands', () => {
  const { run, json } = commandLine()
  json(['patterns', 'add', 'badge', 'B-[0-9]+'])
  expect(run(['remember', 'badge B-17']).stdout).toContain('Redacted: badge.')
  expect(run(['patterns', 'list']).stdout).toContain('B-[0-9]+')
  expect(json(['patterns', 'remove', 'badge'])).toEqual({ items: [] })
})

describe('audit', () => {
  it('lists by actor and by memory', () => {
    const { json } = commandLine()
    const { id } = json(['remember', 'x', '--actor', 'ann'])
    json(['recall', 'x', '--actor', 'bo'])
    expect(json(['audit', 'list', '--by', 'bo']).items).toMatchObject([{ action: 'recall' }])
    expect(json(['audit', 'list', '--memory', id, '--action', 'remember']).items).toMatchObject([
      { actor: 'ann' },
    ])
  })

  it('passes an intact log beside a ruined store, and fails an edited one, as doctor does', () => {
    const { run, json, store } = commandLine()
    json(['remember', 'x'])
    expect(run(['doctor']).status).toBe(0)
    writeFileSync(join(store, 'memory.db'), 'garbage'.repeat(999))
    expect(run(['audit', 'verify'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('intact: 3 events'),
    })
    expect(run(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/FAIL +databases/),
    })
    tamper(store, 'audit.db', 'update events set at = 0 where seq = 2')
    expect(run(['audit', 'verify'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('at event 2'),
    })
  })
})

describe('every command', () => {
  const program = createProgram()
  const manual = readFileSync(new URL('../../docs/command-line.md', import.meta.url), 'utf8')
  const all = (command, path) => [
    { path, command },
    ...command.commands.flatMap((sub) => all(sub, `${path} ${sub.name()}`)),
  ]

  it.each(all(program, 'asknown'))(
    '$path has examples in its help, and its flags in the manual',
    ({ path, command }) => {
      let help = ''
      command.configureOutput({
        writeOut: (text) => {
          help += text
        },
      })
      command.outputHelp()
      expect(help).toContain(`Examples:\n  ${path}`)
      expect(
        [path, ...command.options.map(({ long }) => long)].filter((word) => !manual.includes(word)),
      ).toEqual([])
    },
  )
})

it('finds the hook behind any flag that takes a value', () => {
  const flags = createProgram().options.filter(({ required }) => required)
  expect(flags.filter(({ long }) => !hookFlagsIn([long, 'value', 'hook']))).toEqual([])
})

it.each([
  ['holds place case --user a --user b', 'It takes one value'],
  ['forget --by a --by b --yes', 'It takes one value'],
  ['remember tea --token abc', '--token is for a server'],
])('refuses a flag that it would have to drop: %s', (line, cause) => {
  expect(commandLine().run(line.split(' '))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})

it.runIf(HAS_UTIL_LINUX)('tells a person when it has made a new store', async () => {
  const { converse } = machine()
  expect((await converse(['remember', 'x', '--store', 'typo'], {})).output).toContain(
    'Made a new store',
  )
  expect((await converse(['remember', 'x', '--store', 'typo'], {})).output).not.toContain(
    'Made a new store',
  )
})

it('counts --since today from midnight', () => {
  const { stdout } = commandLine().run(['list', '--since', 'Today'])
  expect(stdout).toMatch(/^Read --since "Today" as .*T00:00:00.000Z/)
})

it('ends an export quietly when its reader does', async () => {
  const { store, env } = commandLine()
  const notes = Array.from({ length: 1000 }, (_, at) => `note ${at}`)
  await (await openStore({ location: store })).owner().rememberAll(notes)
  const child = spawn(process.execPath, [BIN, 'export', '--global'], { env })
  child.stdout.once('data', () => child.stdout.destroy())
  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]])
})
