import { Readable } from 'node:stream'
import { parse } from 'csv-parse'
import { parse as parseAll } from 'csv-parse/sync'
import { countBy } from '../../model/collections.ts'
import { spellRow } from './blocks.ts'
import { entryOf, titleOfFile } from './passage-entry.ts'
import type { SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

const SEPARATORS = ['\t', ';', ',', '|']

/** Excel's way to name the separator, on the first line. */
const NAMED_SEPARATOR = /^"?sep=(.)/i

/** How much of the file is sampled to detect the separator and the header row. */
const SAMPLE = { characters: 64_000, rows: 50 }

const OPTIONS = { relax_column_count: true, relax_quotes: true, skip_records_with_error: true }

/** The parser's own message quotes the text, which may hold a secret. */
const BROKEN = 'A quote before this line is not closed, so the rows from there on were not read.'

interface Shape {
  delimiter: string
  /** The most common number of cells in a row, and the share of rows that have that number. */
  width: number
  share: number
  /** The most non-empty cells in any row of that width. */
  filled: number
}

/** Yields a memory for each row, labelled with the column names. Rows above the header become the title. */
export async function* readCsv(
  lines: AsyncIterable<string>,
  file: SourceFile,
): AsyncGenerator<SourceRecord> {
  const shape = shapeOf(file.head)
  const broken: SourceRecord[] = []
  const parser = parse({
    ...OPTIONS,
    delimiter: shape.delimiter,
    info: true,
    on_skip: (error) => void broken.push({ at: Number(error?.lines) || 1, problem: BROKEN }),
  })
  const above: string[] = []
  let names: string[] | undefined
  let count = 0
  const entryAt = (line: number, text: string): SourceRecord => {
    const title = above.join(' > ') || titleOfFile(file.name)
    return entryOf({ text, line, outline: [], introduction: '' }, { title })
  }
  for await (const { record, info } of Readable.from(ended(lines)).compose(parser)) {
    const cells = (record as string[]).map((cell) => cell.trim())
    const filled = cells.filter(Boolean)
    if (
      filled.length === 0 ||
      cells[0]?.startsWith('```') ||
      (!names && NAMED_SEPARATOR.test(`${cells[0]} `))
    )
      continue
    if (!names && isTitle(cells, shape)) above.push(filled.join(', '))
    else if (!names) names = cells
    // A paginated export repeats the header row.
    else if (cells.join() !== names.join()) {
      count++
      if (cells.slice(names.length).some(Boolean))
        yield { at: info.lines, problem: tooWide(names, shape) }
      else yield entryAt(info.lines, spellRow(names, cells))
    }
  }
  yield* broken
  if (count + broken.length === 0 && (names || above.length > 0))
    yield { at: 1, problem: 'It has no row under the names of its columns.' }
}

async function* ended(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`
}

function tooWide({ length }: readonly string[], { delimiter }: Shape): string {
  return `It has more cells than the ${length} columns. Put quotes around a cell that has ${JSON.stringify(delimiter)}.`
}

function isTitle(cells: readonly string[], { width, filled }: Shape): boolean {
  const own = cells.filter(Boolean).length
  return (
    filled > 1 &&
    (own === 1
      ? cells[0] !== '' || filled > 2
      : own < filled && (cells.length < width || 2 * own <= filled))
  )
}

/**
 * Picks the separator that splits the most rows into the same number of cells. On a tie, the one that
 * is rarest in prose wins.
 */
function shapeOf(head: string): Shape {
  const named = NAMED_SEPARATOR.exec(head)?.[1]
  const sample = head.slice(0, SAMPLE.characters).replace(/\r\n?/g, '\n')
  const shapes = (named ? [named] : SEPARATORS).map((delimiter): Shape => {
    const rows = parseAll(sample, {
      ...OPTIONS,
      delimiter,
      to: SAMPLE.rows,
    }).filter((cells) => cells.some((cell) => cell.trim() !== ''))
    const widths = Object.entries(
      countBy(
        rows.filter(({ length }) => length > 1),
        ({ length }) => String(length),
      ),
    )
    const [width = 1, count = 0] =
      widths.sort(([a, m], [b, n]) => n - m || Number(b) - Number(a))[0] ?? []
    const usual = rows.filter(({ length }) => length === Number(width))
    const filled = Math.max(
      1,
      ...usual.map((cells) => cells.filter((cell) => cell.trim() !== '').length),
    )
    return { delimiter, width: Number(width), share: count / (rows.length || 1), filled }
  })
  const best = shapes.reduce((best, one) => (one.share > best.share ? one : best))
  // In a single column, a comma is part of the text.
  return best.share > 0.5 ? best : { delimiter: '\t', width: 1, share: 1, filled: 1 }
}
