import { strToU8, zipSync } from 'fflate'
import { describe, expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { chatGpt, itemsOf, jsonLines, onWindows } from '../support/sources.ts'

const zip = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, value]) => [name, strToU8(JSON.stringify(value))]),
    ),
  )
const said = (json, ...flags) => itemsOf(json, ...flags).map(({ text }) => text)
const FRAME = '<asknown-memories>\n> recalled\n</asknown-memories>'

describe('a ChatGPT export', () => {
  const trip = [
    ['user', 'Where to?'],
    ['assistant', 'Lyon'],
  ]

  it('gives the turns that the user saw, with their speakers, origins and times', () => {
    const { json, file } = commandLine()
    const chat = chatGpt('c1', [
      ['system', 'You are helpful'],
      ['user', 'Instructions', { metadata: { is_visually_hidden_from_conversation: true } }],
      ['user', [{ content_type: 'image_asset_pointer' }, `${FRAME}\nWhat is this?`]],
      ['assistant', 'Hmm', { content: { content_type: 'thoughts', thoughts: [] } }],
      ['assistant', 'search(fern)', { recipient: 'browser' }],
      ['tool', 'Results'],
      ['assistant', 'A fern 🌿 \uE200cite\uE202turn0search1\uE201', { create_time: null }],
    ])
    chat.mapping.other = { ...chatGpt('x', [['assistant', 'Retried']]).mapping.n1, parent: 'n3' }
    expect(json(['import', file('data.bin', JSON.stringify([chat]))]).format).toBe('chatgpt')
    const turn = { kind: 'turn', thread: 'c1', observedAt: '2023-11-14T22:15:20.500Z' }
    expect(itemsOf(json)).toMatchObject([
      { ...turn, text: 'What is this?', speaker: 'user', origin: 'user' },
      { ...turn, text: 'A fern 🌿', speaker: 'assistant', origin: 'agent' },
    ])
  })

  it('adds only the new turns of a later export, under any name and in several files', () => {
    const { json, file } = commandLine()
    json(['import', file('a.json', onWindows(JSON.stringify([chatGpt('c1', trip)], null, 2)))])
    const later = zip({
      'export/conversations-001.json': [chatGpt('c2', [['user', 'Lyon']])],
      'export/conversations-000.json': [chatGpt('c1', [...trip, ['user', 'Where to?']])],
      'export/shared_conversations.json': [{ id: 'x' }],
    })
    expect(json(['import', file('later', later), '--dry-run'])).toMatchObject({ stored: 2 })
    expect(json(['import', 'later'])).toMatchObject({ stored: 2, duplicates: 2 })
    expect(json(['import', 'later'])).toMatchObject({ stored: 0, duplicates: 4 })
    expect(said(json)).toEqual(['Where to?', 'Lyon', 'Where to?', 'Lyon'])
    expect(said(json, '--ref', 'later#c2')).toEqual(['Lyon'])
  })

  it('keeps what comes before a cut, and names a bad conversation and a bad message', () => {
    const { run, json, file } = commandLine()
    const dated = chatGpt('c2', [['user', 'When?', { create_time: 'soon' }], trip[1]])
    const whole = JSON.stringify([chatGpt('c1', trip), { title: 'x' }, dated, chatGpt('c3', trip)])
    const { status, stderr } = run(['import', file('cut.json', whole.slice(0, -30))])
    expect([status, ...stderr.trim().split('\n')]).toEqual([
      1,
      expect.stringMatching(/^In conversation 2: mapping: /),
      expect.stringMatching(/^In conversation 3, message n1: create_time: /),
      expect.stringMatching(/^In conversation 4: .*cut short/),
    ])
    expect(said(json)).toEqual(['Where to?', 'Lyon', 'Lyon'])
  })

  it('saves a turn that is over the size limit in parts, and loses none of it', () => {
    const { json, file } = commandLine()
    const long = '日本語の文 😀 '.repeat(30_000).trim()
    file('long.json', JSON.stringify([chatGpt('c1', [['user', long]])]))
    expect(json(['import', 'long.json']).stored).toBe(3)
    expect(said(json).join('') === long).toBe(true)
    expect(json(['import', 'long.json']).stored).toBe(0)
  })

  it('can be given a weaker origin, and never a stronger one', () => {
    const { json, file } = commandLine()
    json(['import', file('a.json', JSON.stringify([chatGpt('c1', trip)])), '--origin', 'tool'])
    expect(itemsOf(json).map(({ origin }) => origin)).toEqual(['tool', 'agent'])
  })

  it('is refused with the cause when its zip is cut off, holds no chats or is piped', () => {
    const { run, file } = commandLine()
    const whole = zip({ 'conversations.json': [chatGpt('c1', trip)] })
    const cut = run(['import', file('cut.zip', whole.subarray(0, -40))])
    expect([cut.status, cut.stderr]).toEqual([1, expect.stringContaining('Download it again')])
    expect(run(['import', file('a.zip', zip({ 'a.json': [] }))]).stderr).toMatch(/no conversations/)
    expect(run(['import', '-'], { input: whole }).stderr).toMatch(/Name the file/)
  })
})

it('reads a Claude export alike as JSON and as a zip, without thinking or tool results', () => {
  const { json, file } = commandLine()
  const content = [
    { type: 'thinking', thinking: 'Hmm' },
    { type: 'tool_result', content: [{ type: 'text', text: 'Page' }] },
    { type: 'text', text: 'Hello' },
  ]
  const chat_messages = [
    { uuid: 'm1', sender: 'human', text: 'Hi', content: [], created_at: '2025-03-04T10:00:00Z' },
    { uuid: 'm2', sender: 'assistant', text: 'Hmm Hello', content },
  ]
  const chats = [{ uuid: 'c1', name: 'Greeting', chat_messages }]
  expect(json(['import', file('a.zip', zip({ 'conversations.json': chats }))]).format).toBe(
    'claude',
  )
  expect(json(['import', '-'], { input: JSON.stringify(chats) })).toMatchObject({ duplicates: 2 })
  const turn = { thread: 'c1', observedAt: '2025-03-04T10:00:00.000Z' }
  expect(itemsOf(json)).toMatchObject([
    { ...turn, text: 'Hi', origin: 'user', metadata: { title: 'Greeting' } },
    { ...turn, text: 'Hello', origin: 'agent' },
  ])
})

describe('a Claude Code transcript', () => {
  const transcript = (cwd, lines) =>
    jsonLines([
      { type: 'summary', summary: 'A fix', leafUuid: 'u1' },
      ...lines.map(([type, content, more], at) => ({
        type,
        cwd,
        sessionId: 's1',
        uuid: `u${at}`,
        timestamp: '2026-01-02T03:04:05Z',
        message: { role: type, content },
        ...more,
      })),
    ])

  it('gives what was typed and answered, and nothing that the host or a tool put in', () => {
    const { json, file, home } = commandLine()
    const saved = transcript(home, [
      ['user', 'Caveat', { isMeta: true }],
      ['user', '<command-name>/clear</command-name>\n<command-args></command-args>'],
      ['user', `<system-reminder>Note</system-reminder>${FRAME}\nFix <b>it</b>`],
      ['assistant', [{ type: 'thinking', thinking: 'Hmm' }, { type: 'tool_use' }]],
      ['user', [{ type: 'tool_result', content: 'Output' }]],
      ['user', 'A task for a subagent', { isSidechain: true }],
      ['novelty', 'Unknown'],
      ['user', [{ type: 'text', text: '[Request interrupted by user]' }]],
      ['assistant', [{ type: 'text', text: 'Fixed' }]],
    ])
    expect(json(['import', file('s1.txt', onWindows(saved))]).format).toBe('claude-code')
    expect(itemsOf(json)).toMatchObject([
      { text: 'Fix <b>it</b>', origin: 'user', thread: 's1' },
      { text: 'Fixed', origin: 'agent', observedAt: '2026-01-02T03:04:05.000Z' },
    ])
  })

  it('goes to the project that it was held in, wherever it is imported from', () => {
    const { json, file, folder, git, home } = commandLine()
    const [shop, other] = [folder('shop'), folder('other')]
    for (const repository of [shop, other]) git(repository, 'init')
    file('a.jsonl', transcript(folder('shop', 'src'), [['user', 'Here']]))
    file('b.jsonl', transcript('C:\\code\\far', [['user', 'Far away']]))
    for (const name of ['a', 'b']) json(['import', `${home}/${name}.jsonl`], { cwd: other })
    expect(json(['list'], { cwd: shop }).items).toMatchObject([{ text: 'Here' }])
    expect(json(['list'], { cwd: other }).items).toEqual([])
    expect(said(json, '--project', 'far')).toEqual(['Far away'])
  })
})

it('reads a zip of zips from ChatGPT, without the marks of its display', () => {
  const { json, file } = commandLine()
  const answer =
    'See \uE200entity\uE202["city","Lyon",0]\uE201【7†source】.\uE200image_group\uE202{"query":["a"]}\uE201 \uE203Go\uE204 now.'
  const inner = zip({ 'conversations.json': [chatGpt('c1', [['assistant', answer]])] })
  json(['import', file('all.zip', zipSync({ 'a/Files.zip': zip({ x: 1 }), 'a/Chats.zip': inner }))])
  expect(said(json)).toEqual(['See Lyon. Go now.'])
})

it('takes of an edited conversation with Claude the branch that was last shown', () => {
  const { json, file } = commandLine()
  const chat_messages = [
    ['a', 'root', 'To Lyon'],
    ['b', 'a', 'Lyon it is'],
    ['c', 'root', 'To Nice'],
    ['d', 'c', 'Nice it is'],
  ].map(([uuid, parent_message_uuid, text], at) => ({
    uuid,
    parent_message_uuid,
    text,
    sender: at % 2 ? 'assistant' : 'human',
  }))
  json(['import', file('c.json', JSON.stringify([{ uuid: 'c1', chat_messages }]))])
  expect(said(json)).toEqual(['To Nice', 'Nice it is'])
})

it('gives each message of a Codex rollout once, and holds back no sample of code', () => {
  const { json, file } = commandLine()
  const code = "Try this:\n```js\nlogin({ password: '<password>' })\nask(model, prompt)\n```"
  const item = (role, text) => ({
    type: 'response_item',
    payload: { type: 'message', role, content: [{ type: 'input_text', text }] },
  })
  const event = (type, message) => ({ type: 'event_msg', payload: { type, message } })
  const exchange = (answer) => [
    item('user', 'Again'),
    event('user_message', 'Again'),
    event('agent_message', answer),
    item('assistant', answer),
  ]
  const lines = [
    { type: 'session_meta', payload: { id: 's1' } },
    item('developer', 'Rules'),
    item('user', '<environment_context>Linux</environment_context>'),
    ...exchange('Done'),
    event('token_count', undefined),
    ...exchange(code),
  ]
  expect(json(['import', file('rollout.jsonl', jsonLines(lines))])).toMatchObject({
    format: 'codex',
    failed: 0,
    toReview: 0,
  })
  expect(said(json)).toEqual(['Again', 'Done', 'Again', code])
  expect(json(['import', 'rollout.jsonl']).stored).toBe(0)
})
