import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { itemsOf, jsonLines, standingsOf } from '../support/sources.ts'

const list = (...items) => items.map((item) => `- ${item}\n`).join('')

describe('a file that was edited', () => {
  const before = list('We deploy on Fridays', 'Tabs, not spaces', 'DB_PASSWORD=fake-8841')
  const after = list('Lunch is at noon', 'DB_PASSWORD=fake-8841', 'We deploy on Mondays')

  it('replaces edited passages and withdraws those that are gone, also when edited back', () => {
    const { run, json, file } = commandLine()
    json(['import', file('a.md', before)])
    expect(run(['import', file('a.md', after)]).stdout).toMatch(/Edited.*: 1 memory.\nWithdrawn/)
    const [friday, tabs, secret, , monday] = itemsOf(json)
    expect([friday.reason, tabs.standing, secret.standing]).toMatchObject([
      { cause: 'replaced', memory: monday.id },
      'retracted',
      'current',
    ])
    expect(json(['import', 'a.md'])).toMatchObject({ stored: 0, withdrawn: 0 })
    json(['import', file('a.md', before)])
    expect(itemsOf(json, '--standing', 'current').map(({ text }) => text)).toEqual([
      secret.text,
      'We deploy on Fridays',
      'Tabs, not spaces',
    ])
    expect(json(['import', file('a.md', '')]).withdrawn).toBe(3)
  })

  it('is rehearsed by a dry run, which changes nothing', () => {
    const { json, file } = commandLine()
    json(['import', file('a.md', before)])
    const items = itemsOf(json)
    const rehearsed = json(['import', file('a.md', after), '--dry-run'])
    expect(itemsOf(json)).toEqual(items)
    expect(rehearsed).toEqual({ ...json(['import', 'a.md']), dryRun: true })
  })

  it('withdraws nothing when it could not be read whole, and says so', () => {
    const { run, json, file } = commandLine()
    json(['import', file('a.txt', 'one\n\ncafé\n\nthree')])
    const { stdout } = run(['import', file('a.txt', Buffer.from('one\n\ncafé\n\nthree', 'latin1'))])
    expect(stdout).toMatch(/not withdrawn.*: 2 memories/)
    expect(itemsOf(json, '--standing', 'current')).toHaveLength(3)
  })

  it("brings back nothing that a person took back, and spares an agent's note on the file", () => {
    const { json, file } = commandLine()
    json(['import', file('a.md', list('one', 'two'))])
    const [one, two] = itemsOf(json)
    json(['retract', one.id])
    json(['correct', two.id, 'three'])
    json(['remember', 'four', '--ref', one.ref, '--actor', 'agent'])
    expect(json(['import', 'a.md'])).toMatchObject({ stored: 0, withdrawn: 0 })
  })

  it('brings that back under no other name either, but does what an import dropped', () => {
    const { json, file } = commandLine()
    json(['import', file('a.md', list('one', 'two', 'three', 'We ship on Fridays'))])
    const [one, two] = itemsOf(json)
    json(['import', file('a.md', list('one', 'two', 'We ship on Mondays'))])
    json(['retract', one.id])
    json(['remember', 'deux', '--replaces', two.id])
    const moved = file('b.md', list('one', 'two', 'three', 'We ship on Fridays'))
    expect(json(['import', moved])).toMatchObject({ stored: 2, duplicates: 2 })
    expect(itemsOf(json, '--ref', moved).map(({ text }) => text)).toEqual([
      'three',
      'We ship on Fridays',
    ])
  })

  it('pairs each of many passages with its own earlier version', () => {
    const { json, file } = commandLine()
    const ports = (verb) => Array.from({ length: 300 }, (_, n) => `Service s${n} ${verb} port 80`)
    json(['import', file('a.md', list(...ports('uses')))])
    json(['import', file('a.md', list(...ports('needs').reverse()))])
    const items = itemsOf(json)
    const textOf = new Map(items.map(({ id, text }) => [id, text]))
    expect(items.slice(0, 300).map(({ reason }) => textOf.get(reason.memory))).toEqual(
      ports('needs'),
    )
  })

  it('is followed on standard input only when --ref names it', () => {
    const { json } = commandLine()
    for (const input of ['one', 'two']) json(['import', '-'], { input })
    for (const input of ['three', 'four']) json(['import', '-', '--ref', 'wiki'], { input })
    expect(standingsOf(json, '--ref', 'wiki')).toEqual([
      ['three', 'retracted'],
      ['four', 'current'],
    ])
    expect(json(['forget', '--ref', 'wiki', '--yes']).erased).toBe(2)
    expect(itemsOf(json, '--standing', 'current')).toHaveLength(2)
  })
})

it('names invalid records in a dry run', () => {
  const { run, json, file } = commandLine()
  file('a.jsonl', jsonLines([{ text: 'a' }, { text: 'b', kind: 'banana' }, { text: 'a' }]))
  expect(run(['import', 'a.jsonl', '--dry-run'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^This would import 1 memory/),
    stderr: expect.stringMatching(/^Line 2: kind/),
  })
  expect(itemsOf(json)).toEqual([])
})

describe('forget --ref', () => {
  function twoRepositories() {
    const cli = commandLine()
    const [shop, api] = ['shop', 'api'].map((name) => {
      const cwd = cli.folder(name)
      cli.git(cwd, 'init')
      writeFileSync(join(cli.folder(name, 'docs'), 'NOTES.md'), `Notes of ${name}`)
      cli.json(['import', 'docs/NOTES.md'], { cwd })
      return cwd
    })
    return { ...cli, shop, api }
  }

  it("takes a file out by any path to it, even once it is deleted, and not another project's", () => {
    const { json, shop } = twoRepositories()
    const cwd = join(shop, 'docs')
    expect(json(['recall', 'notes', '--ref', './NOTES.md'], { cwd }).items).toMatchObject([
      { ref: 'docs/NOTES.md' },
    ])
    expect(json(['recall', 'notes', '--ref', 'other.md'], { cwd }).items).toEqual([])
    rmSync(join(cwd, 'NOTES.md'))
    expect(json(['forget', '--ref', 'NOTES.md', '--yes'], { cwd }).erased).toBe(1)
    expect(standingsOf(json)).toEqual([['Notes of api', 'current']])
  })

  it('asks which project is meant when it is run outside one', () => {
    const { run, json } = twoRepositories()
    const forget = ['forget', '--ref', 'docs/NOTES.md', '--yes']
    expect(run(forget)).toMatchObject({ status: 1, stderr: expect.stringContaining('--project') })
    expect(json([...forget, '--all']).erased).toBe(2)
  })

  it('keeps apart namesakes that were imported with --global', () => {
    const { json, shop, api } = twoRepositories()
    for (const cwd of [shop, api])
      expect(json(['import', 'docs/NOTES.md', '--global'], { cwd }).withdrawn).toBe(0)
    expect(json(['forget', '--ref', 'docs/NOTES.md', '--yes'], { cwd: api }).erased).toBe(2)
    expect(itemsOf(json).map(({ text }) => text)).toEqual(['Notes of shop', 'Notes of shop'])
  })

  it('keeps a source out of later imports, unless --no-block is given', () => {
    const { json, file } = commandLine()
    file('a.jsonl', jsonLines([{ text: 'hello', kind: 'turn' }]))
    json(['import', 'a.jsonl'])
    json(['forget', '--ref', 'a.jsonl', '--yes', '--no-block'])
    expect(json(['import', 'a.jsonl']).stored).toBe(1)
    json(['forget', '--ref', 'a.jsonl', '--yes'])
    expect(json(['import', 'a.jsonl'])).toMatchObject({ stored: 0, erased: 1 })
  })
})
