import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'

const MESSAGES = [
  { role: 'user', content: 'I live in Lyon and I love jazz', createdAt: '2026-03-04' },
  { role: 'assistant', content: 'Jazz in Lyon is good' },
]

describe('capture', () => {
  it.each([
    ['an array', JSON.stringify(MESSAGES, null, 2)],
    ['a request', JSON.stringify({ model: 'm', messages: MESSAGES })],
    [
      'lines as Windows saves them',
      `\uFEFF${MESSAGES.map((one) => JSON.stringify(one)).join('\r\n\r\n')}`,
    ],
    [
      'other spellings',
      '{"Role":"User","Content":"I live in Lyon and I love jazz","Created At":"4 March 2026"}\n["ai","Jazz in Lyon is good"]',
    ],
  ])('reads %s, and extracts before it ends', (_, content) => {
    const { run, json, file } = commandLine()
    const args = ['capture', file('chat.json', content), '--thread', 'one']
    expect(run(args).stdout).toContain('Captured 2 new turns')
    expect(json(['fact', 'home.city', '--valid-at', '2026-03-04']).value).toBe('Lyon')
    expect(run(args).stdout).toContain('already there: 2')
  })

  it('names a line that is no JSON, and saves nothing', () => {
    const { run, json } = commandLine()
    const input = `${JSON.stringify(MESSAGES[0])}\n{"role":"user","content":"x`
    expect(run(['capture', '-', '--thread', 'one'], { input })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('line 2'),
    })
    json(['migrate'])
    expect(json(['list']).items).toEqual([])
  })

  it("names each message that it cannot store, and saves the rest but for tools' results", () => {
    const { run } = commandLine()
    const input = JSON.stringify([
      { role: 'user', content: 'x'.repeat(280_000) },
      { role: 'user', content: 'x', 'Created At': '03/04/2026' },
      { role: 'tool', content: 'fraudScore: 0.91' },
      ...MESSAGES,
    ])
    expect(run(['capture', '-', '--thread', 'one'], { input })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Captured 2 new turns'),
      stderr: expect.stringMatching(/Message 1 .*bytes.*\nMessage 2 .*createdAt/),
    })
  })

  it('keeps the turns when its extractor is away, for the doctor and reprocess', async () => {
    const server = createServer().listen(0, '127.0.0.1')
    await once(server, 'listening')
    const url = `http://127.0.0.1:${server.address().port}`
    await once(server.close(), 'close')
    const { run, json, file } = commandLine()
    const away = file('models.json', JSON.stringify({ extractor: { url, model: 'away' } }))
    const input = JSON.stringify(MESSAGES)
    const captured = run(['capture', '-', '--thread', 'one', '--models', away], { input })
    expect(captured).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('cannot be reached'),
    })
    expect(run(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('away/2 failed'),
    })
    expect(run(['reprocess', '--admit', 'none']).stdout).toContain('Queued 1 turn for built-in/2')
    expect(json(['review']).items).toHaveLength(2)
  })
})

it('shows a profile, a persona, topics and a page', () => {
  const { run, json, file } = commandLine()
  run(['capture', '-', '--thread', 'one'], { input: JSON.stringify(MESSAGES) })
  expect(run(['profile', 'places']).stdout).toMatch(/home\.city: Lyon {2}\[agent, m\w+\]/)
  expect(run(['profile', '--known-at', '2020-01-01']).stdout).toContain('nothing to show')
  expect(run(['profile', '--prose']).stderr).toContain('no narrator is set')
  expect(run(['topics', 'jazz']).stdout).toMatch(/\(2 memories, topic m\w+\)/)

  for (const thread of 'abc') run(['remember', thread, '--thread', thread, '--claim', 'seat=aisle'])
  const [, pattern] = /pattern (p\w+)/.exec(run(['persona']).stdout)
  run(['persona', 'accept', pattern])
  expect(run(['persona', '--prompt']).stdout).toMatch(/> likes: jazz[\s\S]*inferred\n> seat: aisle/)

  const template = file('page.json', JSON.stringify({ blocks: [{ id: 'who', type: 'persona' }] }))
  expect(json(['pages', 'define', 'me', template])).toMatchObject({ version: 1 })
  expect(run(['pages']).stdout).toContain('template 1')
  expect(run(['pages', 'show', 'me']).stdout).toContain('likes: jazz')
  run(['pages', 'remove', 'me'])
  expect(run(['pages', 'show', 'me']).status).toBe(1)
})

it('takes a procedure from its episodes to a recall', () => {
  const { run, json } = commandLine()
  const episode = ['episodes', 'record', 'Release', '--step', 'Tag main']
  const [{ procedure }] = [1, 2, 3, 4]
    .map(() => json([...episode, '--outcome', 'success']))
    .slice(-1)
  expect(run(['procedures']).stdout).toContain('it has 4 evaluated outcomes, and needs 5')
  run(['episodes', 'evaluate', json(episode).id, 'success'])
  expect(run(['episodes', 'list', 'release']).stdout.match(/success, evaluated/g)).toHaveLength(5)
  expect(run(['procedures', 'approve', procedure.id]).stdout).toContain('is current')
  expect(run(['recall', 'release']).stdout).toContain('1. Tag main')
})
