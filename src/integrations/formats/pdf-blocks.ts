import { blockOfProse, type DocumentBlock } from './blocks.ts'
import { CELL_GAP, linesInOrder, type TextRun } from './reading-order.ts'

const PAGE_NUMBER = /^[-– ]*(?:page )?\d{1,4}(?: ?(?:of|\/) ?\d{1,4})?[-– ]*$/i
const NUMBERING = /(?:page )?\d+ ?(?:of|\/) ?\d+$|page \d+$/i
const LIST_MARKER = /^(?:[•◦▪▫●○■□‣⁃·]|\d{1,3}[.)]\s)/
const SENTENCE_END = /[.!?:。！？]["”')]?$/

/** A heading's smallest font size relative to the body, and its greatest length in characters. */
const HEADING = { larger: 1.15, longest: 120 }

/**
 * In ems: the widest spacing of a paragraph's lines, the widest spacing of a table's rows, and the
 * smallest first-line indent.
 */
const [WIDEST_SPACING, WIDEST_ROWS, INDENT] = [2.4, 3.5, 0.8]

/** Line spacing above this multiple of the usual spacing starts a new paragraph. */
const PARAGRAPH_SPACING = 1.25

/** In characters. A longer paragraph ends with its next line that ends a sentence. */
const LONG_PARAGRAPH = 1200

/** In characters. No column is this narrow, so a shorter line ends on purpose. */
const SHORT_LINE = 25

/** Reconstructs paragraphs and headings from a PDF, which has only positioned text. */
export class PdfBlocks {
  /** How many characters have been seen in each font size. */
  readonly #sizes = new Map<number, number>()

  /** The first and the last line of the page before. */
  #edges: string[] = []

  /** The pages must come in order. */
  of(runs: readonly TextRun[]): DocumentBlock[] {
    const lines = linesInOrder(this.#withoutFurniture(runs))
    for (const line of lines)
      this.#sizes.set(sizeOf(line), (this.#sizes.get(sizeOf(line)) ?? 0) + line.text.length)
    const [[body = 0] = []] = [...this.#sizes].sort(([, a], [, b]) => b - a)
    return paragraphsOf(lines).map(({ text, size }): DocumentBlock => {
      if (size < HEADING.larger * body || text.length > HEADING.longest) return blockOfProse(text)
      const larger = [...this.#sizes.keys()].filter((other) => other > Math.round(size))
      return { type: 'heading', text, depth: Math.min(6, 1 + larger.length) }
    })
  }

  /** Removes the page number, and any header or footer that repeats from the previous page. */
  #withoutFurniture(runs: readonly TextRun[]): TextRun[] {
    const ys = runs.map(({ y }) => y).sort((a, b) => a - b)
    const edges = [ys[0], ys.at(-1)].map((y) =>
      runs.filter((run) => Math.abs(run.y - (y ?? 0)) < run.size / 2),
    )
    const before = this.#edges
    this.#edges = edges.map((row) =>
      row
        .map(({ text }) => text)
        .join(' ')
        .replace(NUMBERING, ''),
    )
    const isFurniture = (row: readonly TextRun[], at: number): boolean =>
      PAGE_NUMBER.test(row.map(({ text }) => text).join(' ')) || this.#edges[at] === before[at]
    const furniture = new Set(edges.filter(isFurniture).flat())
    return runs.filter((run) => !furniture.has(run))
  }
}

const sizeOf = ({ size }: TextRun): number => Math.round(size)

function paragraphsOf(lines: readonly TextRun[]): TextRun[] {
  const spacings = lines
    .map((line, at) => (line.y - (lines[at - 1]?.y ?? Infinity)) / line.size)
    .filter((spacing) => spacing > 0)
    .sort((a, b) => a - b)
  const usual = spacings[spacings.length >> 2] ?? 0
  const widest = Math.min(WIDEST_SPACING, PARAGRAPH_SPACING * usual)

  const paragraphs: TextRun[] = []
  for (const [at, line] of lines.entries()) {
    const [last, above] = [paragraphs.at(-1), lines[at - 1]]
    const text = line.text.replace(/\s+/g, ' ').trim()
    if (!last || !above || opensParagraph(line, above, { last, widest }))
      paragraphs.push({ ...line, text })
    else if (breaksLine(above, line)) last.text += `\n${text}`
    // Rejoin a word that was hyphenated at the end of a line.
    else if (/\p{Ll}[-\u00AD\u2010]$/u.test(last.text) && /^\p{Ll}/u.test(text))
      last.text = last.text.slice(0, -1) + text
    else last.text += ` ${text}`
  }
  return paragraphs
}

function opensParagraph(
  line: TextRun,
  above: TextRun,
  { last, widest }: { last: TextRun; widest: number },
): boolean {
  if (sizeOf(line) !== sizeOf(above) || LIST_MARKER.test(line.text)) return true
  // Keep "Never do these:" with a list whose bullets are graphics, not text.
  if (last.text.endsWith(':')) return false
  const hasEnded = SENTENCE_END.test(last.text)
  // A sentence may continue at the top of the next column.
  if (line.y < above.y) return hasEnded || !/^\p{Ll}/u.test(line.text)
  const areRows = [above, line].every(({ text }) => text.includes(CELL_GAP))
  if ((line.y - above.y) / line.size > (areRows ? WIDEST_ROWS : widest)) return true
  const isSetIn = line.left - above.left > INDENT * line.size && !LIST_MARKER.test(above.text)
  return (
    (hasEnded && isSetIn) ||
    (last.text.length > LONG_PARAGRAPH && (hasEnded || line.text.includes(CELL_GAP)))
  )
}

/** Whether a line break is deliberate, as after a table row or a list item, and not caused by wrapping. */
function breaksLine(above: TextRun, line: TextRun): boolean {
  if ([above, line].some(({ text }) => text.includes(CELL_GAP))) return true
  const isShort = above.text.length < SHORT_LINE && !/\p{Ll}/u.test(line.text.charAt(0))
  return above.text.endsWith(':') || isShort
}
