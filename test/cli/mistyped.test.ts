import { copyFileSync, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'

const refusal = (cause) => ({ status: 1, stdout: '', stderr: expect.stringContaining(cause) })

it('makes no store at a named location, unless the command is meant to fill one', () => {
  const { run, json, home, store, folder } = commandLine()
  const empty = folder('empty')
  for (const args of [
    ['person', 'erase', 'alice', '--yes'],
    ['recall', 'tea'],
    ['backup', 'saved'],
    ['audit', 'verify', '--store', empty],
    ['upkeep', '--store', empty],
    ['off', '--all', '--store', empty],
  ])
    expect(run(args), args[0]).toMatchObject(refusal('There is no store in'))
  expect(run(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('no store') })
  expect(readdirSync(home, { recursive: true })).toEqual(['empty'])

  json(['remember', 'tea'])
  copyFileSync(join(store, 'audit.db'), join(empty, 'audit.db'))
  expect(json(['audit', 'verify', '--store', empty])).toMatchObject({ ok: true, size: 2 })
  expect(json(['list'], { env: { ASKNOWN_STORE: undefined } }).items).toEqual([])
})

it('refuses a mistyped log or tenant, and starts a log only to adopt it', () => {
  const { run, json, home } = commandLine()
  const acme = ['--tenant', 'acme', '--audit', 'log']
  json(['remember', 'tea', ...acme])
  expect(run(['audit', 'verify', '--audit', 'lgo'])).toMatchObject(refusal('no audit log in'))
  expect(existsSync(join(home, 'lgo'))).toBe(false)

  const typo = ['--tenant', 'acne', '--audit', 'log']
  expect(run(['audit', 'verify', ...typo])).toMatchObject(refusal('tenant "acne"'))
  expect(json(['recall', 'tea', ...typo]).items).toEqual([])
  expect(run(['person', 'erase', 'alice', '--yes', ...typo])).toMatchObject(refusal('"acne"'))
  expect(json(['audit', 'adopt', '--tenant', 'acme', '--audit', 'new']).adopted).toBe(true)
})

it("switches memory off before the first use of the environment's store", () => {
  const { json, run } = commandLine()
  json(['off', '--all'])
  expect(run(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('off') })
})
