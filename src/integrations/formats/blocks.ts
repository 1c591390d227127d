/** A block of a document, in any format. Readers yield blocks in reading order. */
export interface DocumentBlock {
  /** A `step` is an item of a numbered list, and its text opens with its number. */
  type: 'heading' | 'paragraph' | 'item' | 'step' | 'code' | 'other'
  text: string
  /** Its line, where the format has lines. */
  line?: number
  /** Of a heading: 1 to 6, or `MINOR`. */
  depth?: number
}

/** The depth of a minor heading, such as a question in bold, which ranks below all real headings. */
export const MINOR = 7

/** A passage, which becomes one memory. */
export interface DocumentPassage {
  text: string
  line: number | undefined
  /** The headings above the passage, outermost first. */
  outline: string[]
  /** For a list item, the sentence that introduces the list. */
  introduction: string
}

/** In characters. A longer numbered list continues in a new passage. */
const LONGEST_STEPS = 4000

const QUESTION = /^.{1,300}[?？؟][*_]{0,3}$/s
const OPENS_WITH_QUESTION = /^[^.!\n]*[?？؟][*_]*(?:\n|$)/
const INTRODUCTION = /^.{1,200}[:：?？][*_]{0,3}$/s

/** The most blocks that may come between two steps of one list. */
const MOST_BETWEEN_STEPS = 4

/** Turns one document's blocks into passages. The blocks may arrive a page at a time. */
export class Passages {
  readonly #outline: string[] = []
  #introduction = '';

  *of(found: readonly DocumentBlock[]): Generator<DocumentPassage> {
    const blocks = joined(found)
    for (const [at, { type, line, text, depth = 1 }] of blocks.entries()) {
      const next = blocks[at + 1]
      if (type !== 'item' && type !== 'step') this.#introduction = ''
      if (type === 'heading') this.#outline.length = depth - 1
      // A heading with nothing under it is a statement of its own.
      const hasMore = next && (next.type !== 'heading' || (next.depth ?? 1) > depth)
      if (type === 'heading' && hasMore) this.#outline.push(text)
      // "Never do these:" is part of what each item says.
      else if (type === 'paragraph' && isList(next) && INTRODUCTION.test(text))
        this.#introduction = text
      else
        yield {
          text,
          line,
          outline: this.#outline.filter(Boolean),
          introduction: this.#introduction,
        }
    }
  }
}

const isList = (block: DocumentBlock | undefined): boolean =>
  block?.type === 'item' || block?.type === 'step'

/** Joins code to the text before it, an answer to its question, and the steps of a list to each other. */
function joined(blocks: readonly DocumentBlock[]): DocumentBlock[] {
  const all: DocumentBlock[] = []
  let lastStep = 0
  for (const [at, block] of blocks.entries()) {
    const last = all.at(-1)
    const goesOn =
      last?.type === 'step'
        ? last.text.length < LONGEST_STEPS && continuesSteps(blocks, at, lastStep)
        : last?.type === 'paragraph' && (block.type === 'code' || answers(block, last))
    if (last && goesOn) last.text += `\n${block.text}`
    else all.push({ ...block })
    if (block.type === 'step') lastStep = Number.parseInt(block.text, 10)
  }
  return all
}

function answers({ type, text }: DocumentBlock, before: DocumentBlock): boolean {
  return (
    (type === 'paragraph' || type === 'other') &&
    QUESTION.test(before.text) &&
    !OPENS_WITH_QUESTION.test(text)
  )
}

function continuesSteps(blocks: readonly DocumentBlock[], at: number, lastStep: number): boolean {
  const next = blocks
    .slice(at, at + MOST_BETWEEN_STEPS + 1)
    .find(({ type }) => type === 'step' || type === 'heading')
  const isNext = next?.type === 'step' && Number.parseInt(next.text, 10) === lastStep + 1
  return isNext || blocks[at]?.type === 'code'
}

const STEP = /^\d{1,3}[.)]\s/
const BULLET = /^[•◦▪▫●○■□‣⁃·]\s*/

/** For formats without list markup: detects a list item from a paragraph's first characters. */
export function blockOfProse(text: string, line?: number): DocumentBlock {
  if (BULLET.test(text)) return { type: 'item', text: text.replace(BULLET, ''), line }
  return { type: STEP.test(text) ? 'step' : 'paragraph', text, line }
}

/** A table row as one `column: value` line for each cell. */
export function spellRow(names: readonly string[], cells: readonly string[]): string {
  return cells
    .flatMap((cell, at) => (cell === '' ? [] : names[at] ? `${names[at]}: ${cell}` : cell))
    .join('\n')
}

/** In characters. */
const LONGEST_TABLE = 2000

/** Splits a table's rows into parts that fit in a prompt, each starting with `head`. */
export function tableInParts(head: string, rows: readonly string[]): string[] {
  const parts = [head]
  for (const row of rows) {
    const last = parts.pop() ?? head
    const isFull = last !== head && last.length + row.length > LONGEST_TABLE
    parts.push(...(isFull ? [last, `${head}\n${row}`] : [`${last}\n${row}`]))
  }
  return parts
}
