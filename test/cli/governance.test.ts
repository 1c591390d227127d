import { cpSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { openStore, tamper, texts } from '../support/store.ts'

/** The command line, with arguments that are split at spaces. */
function shell() {
  const line = commandLine()
  return {
    ...line,
    run: (words, options) => line.run(words.split(' '), options),
    json: (words, options) => line.json(words.split(' '), options),
  }
}

it('shows a bad agent, who saw its memories, and undoes it', async () => {
  const { run, json, store } = shell()
  const bot = (await openStore({ location: store })).agent({}, 'bot')
  const [a, b, good] = await bot.rememberAll(['Lie one', 'Lie two', 'True'])
  run('recall lie --actor ann')
  expect(run(`confirm ${good.id}`).stdout).toContain('Confirmed')
  run(`retract ${a.id} --void`)
  expect(run(`retract ${b.id} --void`).stdout).toContain('The writer bot is on probation')
  expect(run('actors').stdout).toMatch(/bot +0\.28 +probation +3 +2 voided, 1 confirmed/)
  expect(run('actors exposure bot').stdout).toMatch(/ann +owner +global +2 +1/)
  expect(run('actors undo bot --dry-run').stdout).toContain('would void 1 memory')
  expect(json('actors undo bot').voided).toBe(1)
  expect(json('actors reset bot')).toEqual({ reset: 1 })
})

it('makes, explains and ends access rules, and passes a purpose on', () => {
  const { run, json } = shell()
  const { id } = json('remember pills --tag health --user alice')
  expect(
    run('policy deny health --action read --tag health --except-purpose care').stdout,
  ).toContain(
    'deny read on memories tagged health in the whole tenant, for everyone, except purpose care',
  )
  expect(texts(json('recall pills --user alice'))).toEqual([])
  expect(texts(json('recall pills --user alice --purpose care'))).toEqual(['pills'])
  expect(run(`policy explain read ${id} --user alice`).stdout).toMatch(/^Denied\..*"health"/)
  const grant = json(
    'policy allow g --action read --user alice --share-with project=shop --expires 2999-01-01',
  )
  expect(grant).toMatchObject({ scope: { user: 'alice' }, sharedWith: { project: 'shop' } })
  run('policy remove health')
  expect(texts(json('recall pills --project shop'))).toEqual(['pills'])
  expect(run('policy list').stdout).toContain('until 2999-01-01')
})

it('runs retention around a legal hold, and reports both in its posture', () => {
  const { run, json } = shell()
  for (const user of ['alice', 'bob']) run(`remember old --observed-at 2020-01-01 --user ${user}`)
  run('retention add old --days 30 --action erase --from-observed --framework GDPR')
  run('holds place case --user bob')
  expect(run('forget --all --user bob --yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"case"'),
  })
  expect(run('retention run --dry-run').stdout).toMatch(
    /old +GDPR +erase +1 +1.*legal hold "case"/s,
  )
  expect(json('retention run')).toMatchObject({ erased: 1, scrubbed: true })
  expect(run('posture').stdout).toMatch(
    /^These are technical facts.*plain text.*old \(GDPR\).*Legal holds +1/s,
  )
  expect(run('holds release case').stdout).toContain('Ended case')
})

it("answers a person's request, and checks the receipt with no store", () => {
  const { run, json, file, store } = shell()
  run('remember own --user u1')
  const { id } = json('remember met Zoe --user u2')
  expect(run('person find u1 --name zoe').stdout).toMatch(new RegExp(`1 memory.*${id}`, 's'))
  expect(texts(JSON.parse(run(`person export u1 ${id}`).stdout))).toEqual(['met Zoe', 'own'])
  expect(JSON.parse(run('person restrict u1').stdout).action).toBe('restrict')
  expect(run(`person erase u1 ${id}`).status).toBe(2)
  const { stdout, stderr } = run(`person erase u1 ${id} --yes`)
  expect(stderr).toContain('Erased 2 memories')
  const { key } = json('posture').audit
  rmSync(store, { recursive: true })
  const saved = file('receipt.json', `\uFEFF${stdout.replaceAll('\n', '\r\n')}`)
  expect(json(`person verify ${saved} --key=${key}`)).toEqual({ ok: true })
  expect(run(`person verify ${file('edited.json', stdout.replace('u1', 'u2'))}`).status).toBe(1)
})

it('restores an encrypted backup over a damaged store, without what was erased since', () => {
  const { run, json, home, store } = shell()
  const [, gone] = ['kept', 'gone'].map((text) => json(`remember ${text}`).id)
  const env = { ASKNOWN_PASSPHRASE: 'correct horse' }
  expect(run('backup b.age --passphrase').status).toBe(2)
  expect(run('backup b.age --passphrase', { env }).stdout).toContain('encrypted with age')
  expect(readFileSync(join(home, 'b.age'), 'latin1')).toMatch(/^age-encryption.org\/v1\n-> scrypt /)
  run(`forget ${gone} --yes`)
  rmSync(join(store, 'memory.db'))
  expect(run('restore b.age --yes').stderr).toContain('is encrypted')
  expect(run('restore b.age --yes', { env }).stdout).toContain('Erased again: 1 memory')
  expect(texts(json('list'))).toEqual(['kept'])
})

it('finds by a checkpoint that the whole folder is old, and mends that with a ledger', () => {
  const { run, json, file, home, store } = shell()
  const [, gone] = ['kept', 'gone'].map((text) => json(`remember ${text}`).id)
  cpSync(store, join(home, 'old'), { recursive: true })
  run(`forget ${gone} --yes`)
  file('checkpoint.json', run('audit checkpoint').stdout)
  file('audit.jsonl', run('audit export').stdout)
  rmSync(store, { recursive: true })
  expect(run('audit verify audit.jsonl --checkpoint checkpoint.json').stdout).toContain('intact')

  cpSync(join(home, 'old'), store, { recursive: true })
  expect(run('audit verify --checkpoint checkpoint.json').status).toBe(1)
  expect(run('restore --checkpoint checkpoint.json').stderr).toContain('erasures may be missing')
  json('restore --ledger audit.jsonl --checkpoint checkpoint.json')
  expect(texts(json('list'))).toEqual(['kept'])
  expect(run('audit verify --deep --checkpoint checkpoint.json').stdout).toContain(
    'agrees with it: 1 memory',
  )
  tamper(store, 'memory.db', "update memories set text = 'edited'")
  expect(run('audit verify --deep')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('(edited)'),
  })
})

it('does not let --actor pass for a filter where that would do harm', async () => {
  const { run, json, store } = shell()
  const { agent, owner } = await openStore({ location: store })
  const { id } = await agent({ project: 'p' }, 'bot').remember('A lie')
  await owner({ project: 'p' }).remember('The truth')
  for (const words of ['forget --all --project p --yes', 'policy deny stop --action write'])
    expect(run(`${words} --actor bot`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('selects nothing'),
    })
  run('recall lie --project p --actor ann')
  expect(run('audit list --by ann').stdout).toContain(id)
  expect(json(`audit readers ${id}`).items).toMatchObject([{ actor: 'ann' }])
  expect(json('forget --by bot --yes').erased).toBe(1)
  expect(run('census').stdout).toMatch(/^1 memory.*Project +p +1/s)
})

it('refuses a scope where the whole store is meant, and a backup of a store with nothing in it', () => {
  const { run } = shell()
  for (const words of ['copy there', 'migrate', 'serve'])
    expect(run(`${words} --tenant acme`).stderr).toContain('Leave out --tenant')
  run('migrate')
  expect(run('backup b').stderr).toContain('Check its location')
})
