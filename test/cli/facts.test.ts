import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { texts } from '../support/store.ts'

it('answers on both clocks, in words too, and says how it read them', () => {
  const { run, json } = commandLine()
  const old = json(['remember', 'Postgres 14', '--claim', 'db=14', '--valid-from', '2020-01-01'])
  json(['remember', 'Postgres 16', '--claim', 'db=16'])
  const { stdout } = run(['fact', 'db', '--valid-at', 'yesterday'])
  const [, read] = stdout.match(/^Read --valid-at "yesterday" as (.*)\.\ndb of tenant: 14\n/)
  expect(Math.round((Date.now() - Date.parse(read)) / 3_600_000)).toBe(24)
  const asJson = run(['--json', 'fact', 'db', '--known-at', '3 days ago'])
  expect(JSON.parse(asJson.stdout).status).toBe('unknown')
  expect(asJson.stderr).toMatch(/^Read --known-at "3 days ago" as /)
  expect(run(['list', '--known-at', 'last Monday']).stdout).toMatch(/^Read .*T00:00:00.000Z/)
  const then = ['--valid-at', '4 March 2021']
  expect(texts(json(['recall', 'postgres', ...then]))).toEqual(['Postgres 14'])
  expect(texts(json(['list', ...then]))).toEqual(['Postgres 14'])
  expect(json(['get', old.id, ...then]).standing).toBe('current')
  expect(texts(json(['list', '--standing', 'superseded']))).toEqual(['Postgres 14'])
  expect(run(['history', 'db']).stdout).toMatch(/ 16 .*\n2020-01-01.* 14 /)
  for (const unclear of ['03/04/2026', '4 March', 'last gasp', 'this week', 'Monday'])
    expect(run(['fact', 'db', '--valid-at', unclear])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--valid-at: '),
    })
})

it('takes a value for JSON only if it is spelled so', () => {
  const { json } = commandLine()
  const values = {
    14: 14,
    '14.10': '14.10',
    '007': '007',
    true: true,
    '"7"': '7',
    '[1]': [1],
    'a=b': 'a=b',
  }
  const flags = Object.keys(values).flatMap((written, at) => ['--claim', `k${at}=${written}`])
  const { claims } = json(['why', json(['remember', 'x', ...flags]).id])
  expect(claims.map(({ value }) => value)).toEqual(Object.values(values))
})

it('has conditions and many-valued keys', () => {
  const { run, json } = commandLine()
  json(['keys', 'define', 'lang', '--many', '--type', 'string'])
  expect(run(['keys', 'list']).stdout).toMatch(/lang +string +many values/)
  json(['remember', 'Go', '--claim', 'lang=Go', '--when', 'env=prod', '--unless', 'old=true'])
  json(['remember', 'Rust', '--claim', '{"key":"lang","value":"Rust"}'])
  expect(run(['fact', 'lang', '--context', 'env=prod']).stdout).toContain(
    'depends on --context old',
  )
  const context = ['--context', 'env=prod', '--context', 'old=false']
  expect(json(['fact', 'lang', ...context]).value).toEqual(['Go', 'Rust'])
  const tests = ['env=prod', 'env = staging', 'n>=5', 'n<9'].flatMap((test) => ['--when', test])
  const { id } = json(['remember', 'Port', '--claim', 'port = 81', ...tests])
  expect(json(['why', id]).claims).toMatchObject([
    { key: 'port', value: 81, when: { env: ['prod', 'staging'], n: { gte: 5, lt: 9 } } },
  ])
  expect(run(['fact', 'port', '--project', 'shop']).stdout).toContain('port of tenant: depends on')
  expect(run(['remember', 'x', '--when', 'a=b']).status).toBe(2)
})

it('names a conflict, and settles it from the queue', () => {
  const { run, json } = commandLine()
  const older = json(['remember', 'The port is 80'])
  const [, id] = run(['remember', 'The port is 81']).stdout.match(
    /contradict:\n.*\n +The port is 80\n.*review accept (\w+)/,
  )
  expect(run(['review']).stdout).toMatch(new RegExp(`^${id} seems to[^]*Earlier: ${older.id}`))
  expect(run(['review', 'accept', id]).stdout).toBe(
    `${id} is current.\n${older.id} is superseded (replaced by ${id}).\n`,
  )
  expect(texts(json(['recall', 'port']))).toEqual(['The port is 81'])
  expect(run(['review', 'list']).stdout).toBe('Nothing waits for review.\n')
})

it('replaces, corrects, relates and retracts by id, wherever it is run', () => {
  const { run, json } = commandLine()
  const shop = ['--user', 'alice', '--project', 'shop']
  const first = json(['remember', 'npm', ...shop])
  const second = json(['remember', 'pnmp', '--replaces', first.id])
  const third = json(['correct', second.id, 'pnpm'])
  expect(json(['get', third.id]).scope).toMatchObject({ user: 'alice', project: 'shop' })
  const script = json(['remember', 'The script', ...shop])
  json(['relate', script.id, 'depends_on', third.id])
  expect(run(['related', script.id]).stdout).toContain(
    `${third.id} supersedes ${first.id} (asserted by cli)`,
  )
  expect(run(['retract', third.id]).stdout).toContain('retracted (no longer vouched for)')
  expect(run(['why', script.id]).stdout).toMatch(/History\n.*recorded.*\n.*stale +it depends on/)
  expect(json(['unrelate', script.id, 'depends_on', third.id]).standing).toBe('current')
})
