import { expect, it } from 'vitest'
import { verifyReceipt } from '../../src/index.ts'
import { commandLine } from '../support/cli.ts'

function usedStore() {
  const cli = commandLine()
  cli.run(['remember', 'We deploy on Fridays'])
  for (const _ of [1, 2, 3]) cli.run(['recall', 'deploy'])
  return cli
}

it('archives the log, and verifies both parts', () => {
  const { run, json } = usedStore()
  expect(run(['audit', 'archive', 'old']).stderr).toContain('either --before or --keep-days')
  expect(run(['audit', 'archive', 'old', '--before', '2001-01-01']).stdout).toContain(
    'No event that old',
  )
  const [{ file, last, removed }] = json(['audit', 'archive', 'old', '--keep-days', '0']).archives
  expect(run(['audit', 'verify', file]).stdout).toContain(
    `The archive is intact: events 1 to ${last}.`,
  )
  expect(run(['audit', 'verify']).stdout).toContain(`only archives have ${removed}.`)
  expect(run(['audit', 'list', '--action', 'recall']).stdout).toContain('are in archives')
})

it('says what a scrub locks, and then signs what is gone', () => {
  const { run, file } = usedStore()
  expect(run(['scrub', '--dry-run']).stdout).toMatch(/^A scrub locks:\n- the store/)
  const { stdout, stderr, status } = run(['scrub', '--json'])
  expect([status, verifyReceipt(JSON.parse(stdout))]).toEqual([0, true])
  expect(stderr).toContain('A scrub locks:')
  expect(run(['person', 'verify', file('scrub.json', stdout)]).stdout).toContain('as it was signed')
})

it('changes the secret and the signing key', () => {
  const { run, json, file } = usedStore()
  const kept = file('checkpoint.json', run(['audit', 'checkpoint']).stdout)
  expect(run(['rotate', 'secret']).stdout).toContain('the key file has the new one')
  const { key } = json(['rotate', 'signing-key'])
  expect(json(['audit', 'checkpoint']).key).toBe(key)
  expect(json(['audit', 'verify', '--checkpoint', kept]).ok).toBe(true)
})

it.each([['scrub'], ['rotate', 'secret'], ['audit', 'archive', 'old', '--keep-days', '0']])(
  "keeps a host's agent from %s",
  (...args) => {
    expect(usedStore().run(args, { env: { CLAUDECODE: '1' } }).stderr).toContain(
      'The role agent may not run',
    )
  },
)
