import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { repository } from '../support/repository.ts'
import { failure, openStore, rowsIn, settableClock, texts } from '../support/store.ts'

const SIGN = 'export function sign(claims) {\n  return encode(claims)\n}\n'
const VERIFY = 'export function verify(token) {\n  return check(token)\n}\n'
const JWT = SIGN + VERIFY

async function anchored(anchor = 'src/jwt.ts', options = {}) {
  const repo = repository({ 'src/jwt.ts': JWT, 'README.md': 'Shop' })
  const opened = await openStore(options)
  const as = (role, checkout = repo.root) =>
    opened.store.as({ actor: role, role, scope: { project: 'shop' }, checkout })
  const memory = as('owner')
  const { id } = await memory.remember({ text: 'Tokens last an hour', anchors: [anchor] })
  const standing = async (reader = memory) => (await reader.get(id)).standing
  const drift = async () => (await memory.get(id)).reason?.anchors
  return { ...opened, ...repo, as, memory, id, standing, drift }
}

describe('an anchored memory', () => {
  it('is stale while its file differs, says why, and ranks lower whatever its importance', async () => {
    const { memory, write } = await anchored()
    const key = { text: 'Keys rotate daily', importance: 5, anchors: ['src/jwt.ts'] }
    await memory.rememberAll([key, { text: 'Keys rotate weekly', importance: 1 }])
    expect(texts(await memory.recall('keys rotate'))[0]).toBe(key.text)
    write('src/jwt.ts', SIGN)
    const { items, text } = await memory.recall('keys rotate')
    expect(items.map(({ standing }) => standing)).toEqual(['current', 'stale'])
    expect(text).toContain('stale ("src/jwt.ts" has changed)')
    expect(await memory.remember(key)).toMatchObject({ outcome: 'duplicate', standing: 'stale' })
    write('src/jwt.ts', `\uFEFF${JWT.replaceAll('\n', '\r\n')}`)
    expect((await memory.list({ standings: ['stale'] })).items).toEqual([])
  })

  it('is judged in each checkout by itself, in no other repository, and never in the past', async () => {
    const clock = settableClock('2026-01-01')
    const { as, cli, git, write, memory, id, standing, owner } = await anchored(undefined, {
      clock,
    })
    git('worktree', 'add', '../other')
    write('src/jwt.ts', SIGN)
    clock.set('2026-02-01')
    expect(await standing()).toBe('stale')
    expect(await standing(as('agent', join(cli.home, 'other')))).toBe('current')
    expect(await standing(as('agent', repository().root))).toBe('current')
    expect(await standing(owner())).toBe('current')
    expect((await memory.get(id, { knownAt: '2026-01-15' })).standing).toBe('current')
  })

  it('is fresh on both branches once it is revalidated, which records who looked', async () => {
    const { as, memory, id, git, write, commit, standing } = await anchored()
    git('switch', '--create', 'next')
    write('src/jwt.ts', SIGN)
    commit()
    await failure(as('reader').revalidate(id), 'FORBIDDEN')
    expect(await as('agent').revalidate(id)).toEqual({ id, standing: 'current', gone: [] })
    expect((await memory.why(id)).history.at(-1)).toMatchObject({
      cause: 'revalidated',
      actor: 'agent',
    })
    git('switch', 'main')
    expect(await standing()).toBe('current')
    git('switch', 'next')
    await memory.actors.undo('agent')
    expect(await standing()).toBe('stale')
    await failure(memory.revalidate((await memory.remember('plain')).id), 'CONFLICT')
  })

  it('follows a rename, with or without git, and is stale once the file is gone', async () => {
    const { root, git, write, commit, memory, id, drift } = await anchored()
    renameSync(join(root, 'src/jwt.ts'), join(root, 'src/token.ts'))
    expect(await drift()).toBeUndefined()
    commit()
    git('mv', 'src/token.ts', 'auth.ts')
    expect(texts(await memory.brief({ files: ['auth.ts'] }))).toEqual(['Tokens last an hour'])
    expect(texts(await memory.brief({ files: ['README.md'] }))).toEqual([])
    write('auth.ts', `${JWT}more()\n`)
    expect(await drift()).toMatchObject([{ change: 'changed', movedTo: 'auth.ts' }])
    rmSync(join(root, 'auth.ts'))
    expect(await drift()).toMatchObject([{ anchor: 'src/jwt.ts', change: 'missing' }])
    expect((await memory.revalidate(id)).standing).toBe('current')
  })

  it('takes no other empty file for one that is gone', async () => {
    const { root, write, commit, memory } = await anchored()
    write('cart/__init__.py', '')
    commit()
    const { id } = await memory.remember({ text: 'A package', anchors: ['cart/__init__.py'] })
    rmSync(join(root, 'cart'), { recursive: true })
    write('mail/__init__.py', '')
    const drift = async () => (await memory.get(id)).reason?.anchors
    expect(await drift()).toMatchObject([{ change: 'missing' }])
    commit()
    expect(await drift()).toMatchObject([{ change: 'missing' }])
  })

  it('minds only its own symbol', async () => {
    const { root, write, drift } = await anchored('src/jwt.ts#verify')
    write('src/jwt.ts', `${VERIFY}const other = verify(1)\n`)
    expect(await drift()).toBeUndefined()
    renameSync(join(root, 'src/jwt.ts'), join(root, 'token.ts'))
    expect(await drift()).toBeUndefined()
    write('src/jwt.ts', JWT.replace('check', 'trust'))
    expect(await drift()).toMatchObject([{ change: 'changed' }])
    write('src/jwt.ts', `${SIGN}// verify\n`)
    expect(await drift()).toMatchObject([{ change: 'missing' }])
  })

  it('passes its anchors to a correction, and takes them along when it is erased', async () => {
    const { memory, id, write, address } = await anchored()
    write('src/jwt.ts', SIGN)
    const right = await memory.correct(id, 'Tokens last a day')
    expect(await memory.get(right.id)).toMatchObject({
      anchors: ['src/jwt.ts'],
      standing: 'current',
    })
    write('src/jwt.ts', JWT)
    expect((await memory.get(right.id)).standing).toBe('stale')
    await memory.forget({ ids: [id, right.id] })
    expect(await rowsIn(address, 'memory', 'sightings')).toBe(0)
  })
})

it('anchors the paths that a text names and that exist', async () => {
  const { memory } = await anchored()
  const anchorsOf = async (input) => (await memory.get((await memory.remember(input)).id)).anchors
  expect(await anchorsOf('See (README.md), `src/jwt.ts:12`, src/no.ts and src/.')).toEqual([
    'README.md',
    'src/jwt.ts',
  ])
  expect(await anchorsOf('src/jwt.ts#sign() is slow, unlike /etc/passwd')).toEqual([
    'src/jwt.ts#sign',
  ])
  expect(await anchorsOf({ text: 'In src/jwt.ts', anchors: ['./src/jwt.ts#sign'] })).toEqual([
    'src/jwt.ts#sign',
  ])
  expect(await anchorsOf({ text: 'Write a README.md', across: ['project'] })).toEqual([])
})

it('refuses an anchor that is missing or leads outside its repository', async () => {
  const { memory, cli, root, standing } = await anchored()
  const outside = join(cli.home, cli.file('outside.ts', JWT))
  symlinkSync(outside, join(root, 'link.ts'))
  const refusal = (anchor) =>
    failure(memory.remember({ text: 'x', anchors: [anchor] }), 'INVALID_INPUT')
  for (const anchor of ['../outside.ts', outside, 'link.ts', '.git/config'])
    expect(await refusal(anchor)).toContain('outside the repository')
  for (const anchor of ['lib/', '*.py', 'no.ts'])
    expect(await refusal(anchor)).toContain('no such file')
  expect(await refusal('src/jwt.ts#encode')).toContain('src/jwt.ts declares no symbol encode')
  rmSync(join(root, 'src/jwt.ts'))
  symlinkSync(outside, join(root, 'src/jwt.ts'))
  expect(await standing()).toBe('stale')
})

it('briefs the current before the stale, and of a file the best that is not yet known', async () => {
  const { memory, id, write } = await anchored()
  const anchors = ['src/jwt.ts']
  const many = (count, fields) =>
    Array.from({ length: count }, (_, at) => ({ text: `Point ${at}`, anchors, ...fields }))
  const [vital] = await memory.rememberAll([
    { text: 'Vital', anchors, importance: 5 },
    ...many(6, { kind: 'constraint', importance: 4 }),
    { text: 'Unanchored', kind: 'constraint', importance: 1 },
  ])
  const ofFile = (known) => memory.brief({ files: anchors, limit: 1, known })
  expect(texts(await ofFile([]))).toEqual(['Vital'])
  expect(texts(await ofFile([vital.id]))[0]).toContain('Point')
  write('src/jwt.ts', '')
  expect(texts(await memory.brief({ limit: 1 }))).toEqual(['Unanchored'])
  expect((await ofFile([id])).stale).toEqual([id])
})

it('hands the anchors that are left on to a replacement, and says which are gone', async () => {
  const { memory, write, git } = await anchored()
  const anchors = ['src/jwt.ts#sign', 'src/jwt.ts#verify']
  const old = await memory.remember({ text: 'Tokens are signed', anchors })
  git('mv', 'src/jwt.ts', 'src/token.ts')
  write('src/token.ts', JWT.replace('function verify', 'function accept'))
  expect((await memory.revalidate(old.id)).gone).toEqual(['src/jwt.ts#verify'])
  const { id } = await memory.remember({ text: 'Tokens are sealed', replaces: old.id })
  expect((await memory.get(id)).anchors).toEqual(['src/token.ts#sign'])
  expect(texts(await memory.brief({ files: ['src/token.ts#sign'] }))).toContain('Tokens are sealed')
})

it.each([
  [
    'a.ts',
    "export function f(a, b) { return g('x', [a, b]); }",
    '// Why\nexport function f(\n  a,\n  b,\n) {\n  /* so */\n  return (g("x", [a, b,]))\n}\n',
    "export function f(a, b) { return g('x ', [a, b]); }",
  ],
  [
    'a.py',
    'def f(a):\n  if a:\n    g()\n  h()\n',
    'def f(a):\n    """Doc."""\n    if a:  # why\n\n        g()\n    h()\n',
    'def f(a):\n  if a:\n    g()\n    h()\n',
  ],
  [
    'a.go',
    'package a\nfunc f() int { return 1 }\n',
    'package a\n\n// f is one.\nfunc f() int {\n\treturn 1\n}\n',
    'package a\nfunc f() int { return 2 }\n',
  ],
  ['a.yml', 'f:\n  url: "a #b"\n', '# Why\nf:  # so\n\n  url:  "a #b"\n', 'f:\nurl: "a #b"\n'],
  ['a.sql', 'select f from t;', '-- Why\nselect f\n  from t;\n', 'select f from u;'],
])(
  'takes comments and layout in %s for no change, and code for one',
  async (path, first, same, other) => {
    const { memory, write } = await anchored()
    write(path, first)
    const { id } = await memory.remember({ text: 'It holds', anchors: [path, `${path}#f`] })
    write(path, same)
    expect((await memory.get(id)).reason).toBeUndefined()
    write(path, other)
    expect((await memory.get(id)).reason.anchors).toHaveLength(2)
  },
)

it('shows a memory at a path that it only mentions, a few at most, and never as stale', async () => {
  const { memory, write } = await anchored('README.md')
  await memory.rememberAll(['one', 'two', 'six', 'ten'].map((word) => `See src/jwt.ts for ${word}`))
  write('src/jwt.ts', '')
  const { items } = await memory.brief({ files: ['src/jwt.ts'] })
  expect(items.map(({ standing }) => standing)).toEqual(['current', 'current', 'current'])
  expect(
    texts(await memory.brief({ files: ['src/jwt.ts'], known: items.map(({ id }) => id) })),
  ).toEqual([])
})

it.each(['src', './src/', 'src/**/*.ts', '*.ts'])(
  'takes %s for all its files, and is stale once it has none',
  async (area) => {
    const { memory, write, root, drift } = await anchored(area)
    write('src/deep/new.ts', '')
    rmSync(join(root, 'src/jwt.ts'))
    const at = async (file) => texts(await memory.brief({ files: [file] })).length
    expect([await at('src/deep/new.ts'), await at('README.md'), await drift()]).toEqual([
      1,
      0,
      undefined,
    ])
    rmSync(join(root, 'src'), { recursive: true })
    expect(await drift()).toMatchObject([{ change: 'missing' }])
  },
)

it('takes a line for the declaration around it', async () => {
  const { memory, write } = await anchored()
  write('a.ts', 'import x from "x"\nexport class A {\n  m() {\n    const local = 1\n  }\n}\n')
  const anchorsOf = async (...anchors) =>
    (await memory.get((await memory.remember({ text: anchors.join(), anchors })).id)).anchors
  expect(await anchorsOf('src/jwt.ts:5', 'a.ts#L4')).toEqual(['src/jwt.ts#verify', 'a.ts#A.m'])
  expect(await anchorsOf('a.ts:2-6', 'a.ts:1')).toEqual(['a.ts#A', 'a.ts'])
  expect(await failure(anchorsOf('a.ts:7'), 'INVALID_INPUT')).toContain('no line 7')
})

it('tells the lines and the commit that changed what was vouched for, also if that was committed later, and no secret', async () => {
  const { memory, write, commit, git } = await anchored()
  write('new.py', 'LIMIT = 10\n')
  const { id } = await memory.remember({ text: 'Ten at most', anchors: ['new.py'] })
  commit()
  write('new.py', '# Why\nLIMIT = 25\npassword = "hunter2hunter2"\n')
  const drift = async () => (await memory.why(id)).reason.anchors[0]
  expect(await drift()).toMatchObject({
    commits: [],
    lines: ['- LIMIT = 10', '+ LIMIT = 25', expect.stringContaining('REDACTED')],
  })
  git('commit', '--all', '--message', 'Raise it')
  expect((await drift()).commits).toMatchObject([{ subject: 'Raise it' }])
})
