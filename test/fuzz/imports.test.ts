import { createReadStream, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, it } from 'vitest'
import { readConversation } from '../../src/integrations/formats/conversation.ts'
import { FORMATS } from '../../src/integrations/formats/formats.ts'
import { piecesOf } from '../../src/integrations/formats/pieces.ts'
import { recognise } from '../../src/integrations/formats/recognise.ts'
import { SourceFile } from '../../src/integrations/formats/source-file.ts'
import { isOwnExport } from '../../src/integrations/import/own-export.ts'
import { toPlainMessage } from '../../src/model/conversation/messages.ts'
import { turnsIn } from '../../src/model/conversation/turns.ts'
import {
  collected,
  damaged,
  forAll,
  misshapen,
  oneOf,
  spoiledJson,
  textOf,
  unlessRefused,
} from '../support/fuzz.ts'
import { chatGpt, database, jsonLines } from '../support/sources.ts'
import { scratchFolder } from '../support/store.ts'

const TIME = '2026-03-04T09:30:00Z'
const BLOCKS = [{ type: 'text', text: 'Hello' }]

const RECORDS = {
  jsonl: [
    {
      text: 'a',
      observed_at: '4 March 2026',
      importance: '3',
      claims: [{ key: 'k', value: 1, valid_from: TIME }],
    },
  ],
  'server-memory': [
    { type: 'entity', name: 'Ann', entityType: 'person', observations: ['Has a cat'] },
    { type: 'relation', from: 'Ann', relationType: 'knows', to: 'Bob' },
  ],
  mem0: [
    {
      id: '1',
      memory: 'a',
      user_id: 'ann',
      created_at: TIME,
      updated_at: 1_800_000_000,
      expiration_date: TIME,
      categories: ['x'],
      metadata: { private: true, more: [1] },
    },
    { source: 'Ann', relationship: 'knows', target: 'Bob' },
  ],
  chatgpt: [
    {
      ...chatGpt('c', [['user', 'Hi', { metadata: { is_user_system_message: false } }]]),
      is_do_not_remember: false,
    },
    { mapping: { a: { message: { create_time: 2 } }, b: { message: { create_time: 1 } } } },
  ],
  claude: [
    {
      uuid: 'c',
      name: 'n',
      created_at: TIME,
      chat_messages: [{ sender: 'human', content: BLOCKS }],
    },
  ],
  'claude-code': [
    {
      type: 'user',
      cwd: '/a',
      sessionId: 's',
      isMeta: false,
      timestamp: TIME,
      message: { content: BLOCKS },
    },
  ],
}

const MESSAGES = [
  { role: 'user', name: 'Ann', content: BLOCKS, created_at: TIME },
  { role: 'model', parts: [{ text: 'Hi' }, { functionResponse: { response: { a: 1 } } }] },
  { role: 'tool', content: [{ type: 'tool-result', output: { type: 'json', value: [1] } }] },
  { id: ['langchain', 'HumanMessage'], kwargs: { content: 'Hi' } },
  ['ai', 'Hi'],
]

const MARKDOWN = [
  '\n# ',
  '\n### ',
  '\n- ',
  '\n  1. ',
  '\n> ',
  '\n```',
  '\n    ',
  '\n\n',
  '\n---\n',
  '\n===\n',
  '<div>',
  '| a |',
  'Never:',
  'Goals',
]

const fileOf = (text) =>
  SourceFile.open(
    (async function* () {
      yield Buffer.from(text)
    })(),
  )

const read = async (format, text) => collected(FORMATS[format].read(await fileOf(text)))

describe('a spoiled file', () => {
  it.each(Object.entries(RECORDS))('of %s is read, or refused with a reason', (format, records) => {
    const asLines = spoiledJson([records], (value) => jsonLines([value].flat()))
    return forAll(
      [fc.oneof(asLines, spoiledJson([records, { results: records }]))],
      async (text) => {
        const file = await fileOf(text)
        expect(isOwnExport(file)).toBe(false)
        expect(FORMATS).toHaveProperty(await recognise(file, 'export.json'))
        await unlessRefused(() => read(format, text))
      },
    )
  })

  it('of messages is read, or refused with a reason', () =>
    forAll([spoiledJson([MESSAGES, { messages: MESSAGES }])], (text) =>
      unlessRefused(async () => (await readConversation(await fileOf(text))).map(toPlainMessage)),
    ))
})

describe('a damaged file is read, or refused with a reason', () => {
  const readsDamaged = (whole) => {
    const path = join(scratchFolder(), 'source')
    return forAll([damaged(whole)], async (bytes) => {
      writeFileSync(path, bytes)
      const file = await SourceFile.open(createReadStream(path), path)
      await unlessRefused(async () => collected(FORMATS[await recognise(file, path)].read(file)))
      await file.close()
    })
  }

  it('if it is a zip', () =>
    readsDamaged(
      zipSync({ 'conversations.json': strToU8(JSON.stringify(RECORDS.claude)) }, { mtime: TIME }),
    ))

  it.each([
    'memories (id, content, category, importance, created_at, superseded_by)',
    'atomic_facts (fact_id, content, fact_type, importance, created_at, quarantined)',
  ])('if it is a database of %s', (table) => {
    const source = database(
      ':memory:',
      `pragma page_size = 512;
      create table ${table};
      insert into ${table} values (1, 'a', 'goal', 1, '${TIME}', 2), (2, 'b', x'00', 9e999, 1, 0)`,
    )
    const bytes = source.serialize()
    source.close()
    return readsDamaged(bytes)
  })
})

it('a message that was made plain stays as it is, and has no empty turn', () =>
  forAll([misshapen(oneOf(MESSAGES))], async (message) => {
    const plain = await unlessRefused(() => toPlainMessage(message, 0))
    if (!plain) return
    expect(toPlainMessage(plain, 0)).toEqual(plain)
    for (const { text } of turnsIn([plain], 'ann')) expect(text.trim()).not.toBe('')
  }))

describe('splitting loses nothing', () => {
  it.each(['markdown', 'text'])('of the words in %s', (format) =>
    forAll([textOf([...MARKDOWN, 'WORD', 'WORD', 'WORD', 'WORD'])], async (written) => {
      let count = 0
      const text = `Notes\n\n${written}`.replaceAll('WORD', () => `w${count++}w`)
      const kept = JSON.stringify(await read(format, text))
      for (const word of text.match(/w\d+w/g) ?? []) expect(kept).toContain(word)
    }),
  )

  it('of a text that is cut to size, and cuts no character in two', () =>
    forAll(
      [textOf(['word', '😀😀', '中文'], 60), fc.integer({ min: 4, max: 40 })],
      (written, bytes) => {
        const text = written.toWellFormed()
        const pieces = piecesOf(text, bytes)
        expect(pieces.join('')).toBe(text)
        expect(
          pieces.filter((one) => Buffer.byteLength(one) > bytes || !one.isWellFormed()),
        ).toEqual([])
      },
    ))
})
