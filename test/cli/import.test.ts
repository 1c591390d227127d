import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { KEY_BODY, pem } from '../support/secrets.ts'
import { bytesOf, texts } from '../support/store.ts'

const MARKDOWN = `---
title: Notes
---
# Shop

We deploy
on Fridays.

## Tests

Run them with:

\`\`\`sh
# not a heading
npm test
\`\`\`

Never do these:

- skip the linter
  - even for docs
- [x] push to main

<!-- a comment -->

## We use pnpm

# Other

| a | b |
| - | - |
| 1 | 2 |
`

const FILES = {
  'notes.md': [
    MARKDOWN,
    [
      'Shop\nWe deploy\non Fridays.',
      'Shop > Tests\nRun them with:\n```sh\n# not a heading\nnpm test\n```',
      'Shop > Tests > Never do these:\nskip the linter\n- even for docs',
      'Shop > Tests > Never do these:\n[x] push to main',
      'Shop\nWe use pnpm',
      'Other\n| a | b |\n| - | - |\n| 1 | 2 |',
    ],
  ],
  'notes.txt': ['# one\nstill one\n\ntwo\n', ['# one\nstill one', 'two']],
  'notes.jsonl': [
    '{"text": "one"}\n\n{"text": "two", "kind": "turn"}\n{"text": "three"}\n',
    ['one', 'two', 'three'],
  ],
}

const asSaved = (clean) =>
  `\uFEFF\n${clean.replaceAll('\n\n', '\n \n\n')}`.trimEnd().replaceAll('\n', '\r\n')
const listed = (json) => texts(json(['list'])).toReversed()

describe.each(Object.entries(FILES))('%s', (name, [content, expected]) => {
  it('gives the same memories clean and as people save it, and a rerun adds none', () => {
    const { json, file } = commandLine()
    expect(json(['import', file(name, content)])).toMatchObject({
      stored: expected.length,
      failed: 0,
    })
    expect(listed(json)).toEqual(expected)
    expect(json(['import', file(name.toUpperCase(), asSaved(content))])).toMatchObject({
      stored: 0,
      toReview: 0,
      duplicates: expected.length,
    })
  })
})

it.each(['notes.md', 'notes.jsonl'])('knows %s on standard input', (name) => {
  const { json } = commandLine()
  json(['import', '-'], { input: asSaved(FILES[name][0]) })
  expect(listed(json)).toEqual(FILES[name][1])
})

it('imports the rest of a torn file, names the bad lines, and adds no duplicates later', () => {
  const { run, json, file } = commandLine()
  const ok = '{"text": "ok", "kind": "turn", "thread": "t"}'
  const expired = '{"text": "old", "validFrom": "2001-01-01", "validUntil": "2002-01-01"}'
  const torn = [ok, '{"text": "x", "kind": "banana"}', ok, expired, '{"text": "hunter2 é'].join(
    '\n',
  )
  file('torn.jsonl', Buffer.from(torn).subarray(0, -1))
  for (let round = 0; round < 2; round++) {
    const { status, stderr } = run(['import', 'torn.jsonl'])
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^Line 2: kind: .*\nLine 5: .*cut off/),
    ])
    expect(stderr).not.toContain('hunter2')
    expect(listed(json)).toEqual(['ok', 'ok', 'old'])
  }
})

it('reads other spellings of fields and dates, and refuses a date that could be two days', () => {
  const { run, json, file } = commandLine()
  const dates = [
    '2026-03-04',
    'March 4, 2026',
    '4 Mar 2026',
    '2026/03/04',
    '2026-03-04 01:00 +01:00',
    '03/04/2026',
  ]
  const lines = dates.map((date, n) =>
    JSON.stringify({
      Text: `n${n}`,
      KIND: 'Goal',
      importance: '4',
      private: 'TRUE',
      observed_at: date,
      ref: null,
    }),
  )
  const { stderr } = run(['import', file('dates.jsonl', lines.join('\n')), '--tag', 'imported'])
  expect(stderr).toMatch(/^Line 6: observedAt: either .* month[^\n]*\n$/)
  expect(json(['list']).items).toMatchObject(
    Array(5).fill({
      kind: 'goal',
      importance: 4,
      private: true,
      observedAt: '2026-03-04T00:00:00.000Z',
      tags: ['imported'],
    }),
  )
})

it('skips and counts erased text, and says what it redacted', () => {
  const { json, file } = commandLine()
  json(['forget', json(['remember', 'gone']).id, '--yes'])
  expect(json(['import', file('a.txt', 'gone\n\nDB_PASSWORD=fake-8841')])).toMatchObject({
    stored: 1,
    erased: 1,
    failed: 0,
    redacted: ['password'],
  })
})

it.each(['key.md', 'key.txt'])(
  'keeps a private key in %s whole, so that all of it is redacted',
  (name) => {
    const { json, file, store } = commandLine()
    const keys = [
      pem(`Proc-Type: 4,ENCRYPTED\n\n${KEY_BODY}`),
      pem(`\n${KEY_BODY}`, 'PGP PRIVATE KEY BLOCK'),
    ]
    json(['import', file(name, `one ${keys[0]}\n\ntwo ${keys[1]}\n\nthree`)])
    expect(listed(json)).toEqual([
      'one [REDACTED:private-key]',
      'two [REDACTED:private-key]',
      'three',
    ])
    expect(bytesOf(store)).not.toContain(KEY_BODY)
  },
)

it('takes deep nesting in its stride', () => {
  const { run, json, file } = commandLine()
  expect(
    json(['import', file('deep.md', `${'>'.repeat(20_000)} x\n\n${'- '.repeat(20_000)}y`)]).stored,
  ).toBe(2)
  const deep = `{"text": "x", "kind": "turn", "tags": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`
  expect(run(['import', file('deep.jsonl', deep)]).stderr).toMatch(/^Line 1: .*nested too deeply/)
})

it('loses only the line of JSON that has a bad byte', () => {
  const { run, json, file } = commandLine()
  file('mixed.jsonl', Buffer.from('{"text": "a"}\n{"text": "café"}\n{"text": "b"}', 'latin1'))
  expect(run(['import', 'mixed.jsonl']).stderr).toMatch(/^Line 2: .*not UTF-8/)
  expect(listed(json)).toEqual(['a', 'b'])
})

it('goes on past one batch, and past a record that is too large', () => {
  const { run, file } = commandLine()
  const lines = Array.from({ length: 4100 }, (_, n) =>
    JSON.stringify({ text: n === 2500 ? 'x'.repeat(300_000) : `n${n}` }),
  )
  const report = JSON.parse(run(['import', file('many.jsonl', lines.join('\n')), '--json']).stdout)
  expect(report).toMatchObject({ stored: 4099, problems: [{ line: 2501 }] })
})

it.each([
  ['missing.md', undefined, /missing.md cannot be read/],
  ['pretty.json', JSON.stringify([{ text: 'x', tags: ['y'] }], null, 2), /one JSON document/],
  ['latin.txt', Buffer.from('café au lait', 'latin1'), /not UTF-8/],
  ['wide.txt', Buffer.from('\uFEFFnote', 'utf16le'), /not UTF-8/],
])('refuses %s and says why', (name, content, message) => {
  const { run, file } = commandLine()
  if (content) file(name, content)
  expect(run(['import', name])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) })
})

it('imports claims as people write them, and adds none again', () => {
  const { json, file } = commandLine()
  const lines = [
    {
      text: 'Lyon',
      Claims: [{ Key: 'city', VALUE: 'Lyon', valid_from: '1 March 2020', op: 'SET' }],
    },
    {
      text: 'Nice',
      claims: [{ key: 'city', value: 'Nice', validFrom: '2021-01-01', subject: '' }],
    },
    { text: 'Cat', claims: [{ key: 'pet', value: 'cat' }] },
    { text: 'Page', origin: 'external', claims: [{ key: 'pet', value: 'dog' }] },
    { text: 'None', claims: [{ key: 'pet', value: null, priority: '1' }] },
  ]
  const name = file('claims.jsonl', lines.map((line) => JSON.stringify(line)).join('\r\n'))
  expect(json(['import', name])).toMatchObject({ stored: 5, toReview: 1 })
  expect(json(['import', name])).toMatchObject({ stored: 0, duplicates: 5 })
  expect(json(['fact', 'city', '--valid-at', '2020-03-01']).value).toBe('Lyon')
  expect(json(['fact', 'pet'])).toMatchObject({ status: 'known', value: null })
})
