import { betaMemoryTool } from '@anthropic-ai/sdk/helpers/beta/memory'
import { describe, expect, it } from 'vitest'
import { memoryHandlers } from '../../src/anthropic.ts'
import { failure } from '../support/store.ts'
import { modelOf } from './frameworks/anthropic.ts'
import { REPLY, Script } from './frameworks/script.ts'
import { localUsers, outage, remoteUsers } from './frameworks/users.ts'

const path = '/memories/pets.md'

/** The prompt that the model gets after it has given this command. */
async function promptAfter(handlers, command, stream = false) {
  const script = new Script()
  script.willCall('memory', command)
  const runner = modelOf(script).beta.messages.toolRunner({
    ...{ model: 'scripted', max_tokens: 100, stream, tools: [betaMemoryTool(handlers)] },
    messages: [{ role: 'user', content: 'Go on.' }],
  })
  expect((await runner.runUntilDone()).content[0].text).toBe(REPLY)
  return script.last
}

it.each([
  ['a local handle', localUsers, false],
  ['a client, streaming', remoteUsers, true],
])(
  "keeps a user's files for their next conversation, until they are erased: %s",
  async (_, users, stream) => {
    const { memoryOf, owner } = await users()
    const give = (user, command) => promptAfter(memoryHandlers(memoryOf(user)), command, stream)
    await give('alice', { command: 'create', path, file_text: 'The parrot is Biscuit.' })
    expect(await give('alice', { command: 'view', path })).toContain('The parrot is Biscuit.')
    expect(await give('bob', { command: 'view', path })).toContain('does not exist')
    await owner().forget({ scope: { user: 'alice' } })
    expect(await give('alice', { command: 'view', path })).toContain('does not exist')
  },
)

it('tells the model and the host of an outage', async () => {
  const { memoryOf, onError, told } = await outage()
  const prompt = await promptAfter(memoryHandlers(memoryOf('alice'), { onError }), {
    command: 'view',
    path,
  })
  expect(prompt).toMatch(/Memory is unavailable.*"is_error":true/)
  expect(told).toEqual(['read UNAVAILABLE'])
})

describe('the commands', () => {
  async function filesWith(contents, options = {}) {
    const memory = (await localUsers('owner')).memoryOf('alice')
    const files = memoryHandlers(memory, options)
    for (const [name, file_text] of Object.entries(contents))
      await files.create({ path: `/memories/${name}`, file_text })
    const shown = async (command) => (await files.view(command)).split('\n').slice(1)
    return { memory, files, shown }
  }

  it('list two levels of a directory, and show a range of lines', async () => {
    const { shown } = await filesWith({
      'pets.md': 'a\r\nb\nc',
      empty: '',
      'x/y/z.md': 'deep',
      'x/w': 'é',
    })
    expect(await shown({ path: '/memories/' })).toEqual([
      '12B\t/memories/',
      '0B\t/memories/empty',
      '6B\t/memories/pets.md',
      '6B\t/memories/x/',
      '2B\t/memories/x/w',
      '4B\t/memories/x/y/',
    ])
    expect(await shown({ path, view_range: [2, -1] })).toEqual(['     2\tb', '     3\tc'])
    expect(await (await filesWith({})).shown({ path: '/memories' })).toEqual(['0B\t/memories/'])
  })

  it('edit in the order given, also at once, as the word of an agent, and keep each version', async () => {
    const { memory, files, shown } = await filesWith({ 'pets.md': 'one\ntwo' })
    await Promise.all([
      files.str_replace({ path, old_str: 'two', new_str: '$& three' }),
      files.insert({ path, insert_line: 0, insert_text: 'zero\n' }),
      files.str_replace({ path, old_str: 'one\n' }),
    ])
    expect(await shown({ path })).toEqual(['     1\tzero', '     2\t$& three'])
    expect((await memory.list({ origin: 'agent' })).items).toHaveLength(4)
    expect((await memory.recall('three')).items).toMatchObject([
      { text: `${path}\nzero\n$& three` },
    ])
  })

  it('say when a secret was taken out', async () => {
    const { files } = await filesWith({})
    expect(await files.create({ path, file_text: 'DB_PASSWORD=fake-8841' })).toContain(
      'redacted: password',
    )
  })

  it.each([
    ['retract', true],
    ['erase', false],
  ])('rename and delete a directory, by %s', async (onDelete, isKept) => {
    const { memory, files, shown } = await filesWith(
      { 'a/one': '1', 'a/b/two': '2', ab: '3' },
      { onDelete },
    )
    await files.rename({ old_path: '/memories/a', new_path: '/memories/c/d' })
    expect(await shown({ path: '/memories/c/d/b/two' })).toEqual(['     1\t2'])
    await files.delete({ path: '/memories/c' })
    expect(await shown({ path: '/memories' })).toEqual(['1B\t/memories/', '1B\t/memories/ab'])
    expect((await memory.list()).items.length > 1).toBe(isKept)
  })

  it('refuse what cannot be done, and change nothing', async () => {
    const { memory, files } = await filesWith({ 'pets.md': 'aaa', 'x/y': '' })
    const refusals = [
      ['create', { path, file_text: '' }, 'CONFLICT'],
      ['create', { path: '/memories/x', file_text: '' }, 'CONFLICT'],
      ['create', { path: `${path} aaa`, file_text: '' }, 'CONFLICT'],
      ['create', { path: `${path}/inner`, file_text: '' }, 'CONFLICT'],
      ['create', { path: '/memories/new' }, 'INVALID_INPUT'],
      ['create', { path: '/memories/new', file_text: 'x'.repeat(300_000) }, 'TOO_LARGE'],
      ['view', { path, view_range: [2, 3] }, 'INVALID_INPUT'],
      ['str_replace', { path, old_str: 'aa', new_str: '' }, 'CONFLICT'],
      ['str_replace', { path, old_str: 'b', new_str: '' }, 'NOT_FOUND'],
      ['insert', { path, insert_line: 2, insert_text: '' }, 'INVALID_INPUT'],
      ['insert', { path: '/memories/x', insert_line: 0, insert_text: '' }, 'NOT_FOUND'],
      ['delete', { path: '/memories/' }, 'FORBIDDEN'],
      ['rename', { old_path: '/memories/x', new_path: '/memories/x/z' }, 'INVALID_INPUT'],
      ['rename', { old_path: '/memories/x', new_path: path }, 'CONFLICT'],
      ['rename', { old_path: path, new_path: '/pets.md' }, 'INVALID_INPUT'],
    ]
    for (const [name, command, code] of refusals) await failure(files[name](command), code)
    expect((await memory.list()).items).toHaveLength(2)
  })

  it.each([
    '/notes',
    'memories/a',
    '/memoriesx/a',
    '/memories/../a',
    '/memories/%2E%2e/a',
    '/memories\\..\\a',
    '/memories/a\nb',
    `/memories/${'a'.repeat(300)}`,
  ])('stay within /memories: %j', async (outside) => {
    const { files } = await filesWith({})
    expect(
      await failure(files.create({ path: outside, file_text: '' }), 'INVALID_INPUT'),
    ).toContain('within /memories')
  })
})
