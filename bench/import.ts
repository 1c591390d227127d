/** Imports a generated PDF, folder and ChatGPT export of so many megabytes (500), and prints the times and the peaks of memory. */
import { execFileSync } from 'node:child_process'
import {
  createWriteStream,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { type Page, pdfOf } from './pdf.ts'
import { pickFrom, randomFrom } from './random.ts'

const BIN = fileURLToPath(new URL('../dist/cli/main.cjs', import.meta.url))
const TURNS = 20
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))'

const { values } = parseArgs({
  options: {
    megabytes: { type: 'string', default: '500' },
    sentences: { type: 'string', default: '80' },
  },
})
const random = randomFrom(1)
const sentences: string[] = readFileSync(new URL('talks/turns.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).text)

function conversation(number: number): object {
  const nodes = Array.from({ length: TURNS }, (_, at) => {
    const said = Array.from({ length: Number(values.sentences) }, () => pickFrom(sentences, random))
    const message = {
      author: { role: at % 2 === 0 ? 'user' : 'assistant' },
      create_time: 1_700_000_000 + number * TURNS + at,
      content: { content_type: 'text', parts: [said.join('\n')] },
    }
    return [`n${at}`, { message, parent: at === 0 ? null : `n${at - 1}` }]
  })
  const mapping = Object.fromEntries(nodes)
  return { id: `c${number}`, title: `Chat ${number}`, mapping, current_node: `n${TURNS - 1}` }
}

function* chatExport(bytes: number): Generator<string> {
  for (let number = 0, size = 0; size < bytes; number++) {
    const json = `${number === 0 ? '[' : ','}${JSON.stringify(conversation(number))}`
    size += Buffer.byteLength(json)
    yield json
  }
  yield ']'
}

const folder = mkdtempSync(join(tmpdir(), 'asknown-bench-'))
const sentence = (): string =>
  `${pickFrom(sentences, random)
    .replace(/[^ -~]/g, '')
    .slice(0, 90)} ${Math.floor(1e6 * random())}.`

function measure(name: string): { seconds: number; 'peak in MB': number; memories: number } {
  const flags = ['--json', '--global', '--models', 'off', '--store', join(folder, `${name}-store`)]
  const start = performance.now()
  const args = ['--import', REPORT_PEAK, BIN, 'import', join(folder, name), ...flags]
  const lines = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n')
  return {
    seconds: Math.round((performance.now() - start) / 100) / 10,
    'peak in MB': Math.round(Number(lines.pop()) / 1024),
    memories: JSON.parse(lines.join('')).stored,
  }
}

function ofPdf(pages: number): ReturnType<typeof measure> {
  // Forty lines a page, in paragraphs of four.
  const page = (): Page =>
    Array.from({ length: 40 }, (_, at) => [50, 60 + 12 * (at + (at >> 2)), sentence()])
  writeFileSync(join(folder, `${pages}.pdf`), pdfOf(Array.from({ length: pages }, page)))
  return measure(`${pages}.pdf`)
}

function ofNotes(count: number): ReturnType<typeof measure> {
  mkdirSync(join(folder, `${count}`))
  for (let at = 0; at < count; at++)
    writeFileSync(
      join(folder, `${count}`, `${at}.md`),
      `# Note ${at}\n\n${sentence()}\n\n- ${sentence()}\n- ${sentence()}`,
    )
  return measure(`${count}`)
}

try {
  await pipeline(
    chatExport(Number(values.megabytes) * 1e6),
    createWriteStream(join(folder, 'chats.json')),
  )
  console.table({
    '50 pages': ofPdf(50),
    '500 pages': ofPdf(500),
    '500 notes': ofNotes(500),
    '5,000 notes': ofNotes(5000),
    '5,000 notes again': measure('5000'),
    [`${values.megabytes} MB of chats`]: measure('chats.json'),
  })
} finally {
  rmSync(folder, { recursive: true })
}
