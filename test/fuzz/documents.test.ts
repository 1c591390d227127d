import { createReadStream, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { pdfOf } from '../../bench/pdf.ts'
import { archiveAudit, verifyAuditExport } from '../../src/index.ts'
import { FORMATS } from '../../src/integrations/formats/formats.ts'
import { SourceFile } from '../../src/integrations/formats/source-file.ts'
import { docxOf, word } from '../support/documents.ts'
import {
  collected,
  damaged,
  forAll,
  misspelled,
  oneOf,
  spoiledJson,
  textOf,
  unlessRefused,
} from '../support/fuzz.ts'
import { exportOf, openStore, scratchFolder } from '../support/store.ts'

const HTML = [
  '<h1>',
  '</h1>',
  '<p>',
  '<ul><li>',
  '</ul>',
  '<table><tr><td>',
  '<th colspan="9">',
  '</table>',
  '<pre>',
  '<div hidden>',
  '</div>',
  '<style>p{display:none}',
  '</style>',
  '<!--',
  '&#x110000;',
  'word',
]
const CSV = ['question,answer\n', 'a;b\n', '"x","y"', '\t', 'sep=;\n', '2026-03-04', 'word']
const BODY = word.heading('Refunds', 1) + word.step('Ask') + word.table(['a', 'b'], ['c', 'd'])
const ROLLOUT = [
  { type: 'session_meta', timestamp: '2026-03-04T09:30:00Z', payload: { id: 's', cwd: '/a' } },
  {
    type: 'response_item',
    payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Hi' }] },
  },
  { type: 'response_item', payload: { type: 'function_call', name: 'shell', arguments: '{}' } },
]
const asLines = (value) =>
  [value]
    .flat()
    .map((one) => JSON.stringify(one))
    .join('\n')

it.each([
  ['html', textOf(HTML)],
  ['csv', textOf(CSV)],
  ['docx', misspelled(oneOf([BODY])).map(docxOf)],
  ['docx', damaged(docxOf(BODY))],
  [
    'pdf',
    damaged(
      pdfOf([
        [
          [72, 100, 'Refunds', 18],
          [72, 130, 'They take five days.'],
          [320, 130, 'By card.'],
        ],
      ]),
    ),
  ],
  ['codex', spoiledJson([ROLLOUT], asLines)],
])('reads a spoiled file of %s, or refuses it with a reason (%#)', (format, contents) => {
  const path = join(scratchFolder(), 'source')
  return forAll([contents], async (content) => {
    writeFileSync(path, content)
    const file = await SourceFile.open(createReadStream(path), path)
    await unlessRefused(() => collected(FORMATS[format].read(file)))
    await file.close()
  })
})

it('passes no audit export with archived events unless all its lines are there as they were', async () => {
  const { owner, address } = await openStore()
  const memory = owner()
  await memory.remember('note')
  for (const _ of [1, 2, 3]) await memory.recall('note')
  await archiveAudit({ ...address, folder: scratchFolder(), keepDays: 0 })
  const { key } = await memory.audit.checkpoint()
  const lines = (await exportOf(memory)).map((line) => JSON.parse(line))

  await forAll([spoiledJson([lines], asLines)], async (text) => {
    const verdict = await unlessRefused(() => verifyAuditExport(text.split('\n'), { key }))
    const filled = text.split('\n').filter((line) => line.trim())
    if (verdict?.ok) expect(filled.map((line) => JSON.parse(line.trim()))).toEqual(lines)
  })
})
