/** Some text on one line of a page. `y` is its baseline, from the top. */
export interface TextRun {
  text: string
  left: number
  right: number
  y: number
  /** The font size. */
  size: number
}

/** In ems. */
const GAP = {
  space: 0.12,
  /** Two gaps that differ by less are the same. */
  equal: 0.03,
  /** A gap of `column` may separate columns. A gap of `cell` always separates cells. */
  column: 0.9,
  cell: 5,
  /** The most that baselines differ within one line, and the least that a superscript is raised. */
  baseline: 0.55,
  raised: 0.2,
}

/** The shortest typical line of a prose column, in characters. Table columns have shorter lines. */
const PROSE_LINE = 22

/** How many positions are tried for the gutter between two columns. */
const MOST_GUTTERS = 12

/** A page's lines in reading order, whatever order they were drawn in: down each column, and across a table's rows. */
export function linesInOrder(runs: readonly TextRun[]): TextRun[] {
  const drawn = strokesOf(runs).flatMap((stroke) =>
    piecesOf(stroke, (at) => isJustified(stroke, at)),
  )
  return columnsOf(rowsOf(drawn).flatMap((row) => piecesOf(row))).flatMap(linesOf)
}

/**
 * Groups runs that were drawn consecutively along a line. Such a group is usually one column's line,
 * and seldom crosses the gutter.
 */
function strokesOf(runs: readonly TextRun[]): TextRun[][] {
  const strokes: TextRun[][] = []
  for (const run of runs) {
    const last = strokes.at(-1)?.at(-1)
    const goesOn =
      last &&
      run.left > last.left &&
      Math.abs(run.y - last.y) <= GAP.baseline * Math.max(run.size, last.size)
    if (goesOn) strokes.at(-1)?.push(run)
    else strokes.push([run])
  }
  return strokes
}

/** Groups runs into rows, top to bottom, each sorted left to right. */
function rowsOf(runs: readonly TextRun[]): TextRun[][] {
  const rows: TextRun[][] = []
  for (const run of runs.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1)
    if (row?.[0] && run.y - row[0].y <= GAP.baseline * Math.max(run.size, row[0].size))
      row.push(run)
    else rows.push([run])
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left))
}

/** The separator between the cells of a table's row. */
export const CELL_GAP = ' | '

/** Merges neighbouring runs, except across wide gaps. */
function piecesOf(row: readonly TextRun[], isSpace = (_at: number) => false): TextRun[] {
  const pieces: TextRun[] = []
  for (const [at, run] of row.entries()) {
    const last = pieces.at(-1)
    const gap = last ? (run.left - last.right) / run.size : Infinity
    if (!last || (gap > GAP.column && !isSpace(at))) pieces.push(run)
    else {
      // Mark a superscript, or 10⁶ would become 106.
      const isRaised = run.y < last.y - GAP.raised * last.size && /^[\d−-]/.test(run.text)
      pieces[pieces.length - 1] = joined(last, isRaised ? '^' : gap > GAP.space ? ' ' : '', run)
    }
  }
  return pieces
}

/** Whether the gap before a run is one of several equal ones between single words. */
function isJustified(row: readonly TextRun[], at: number): boolean {
  const gapBefore = (place: number): number => {
    const [before, run] = [row[place - 1], row[place]]
    const areWords = [before, run].every((one) => one && !one.text.includes(' '))
    const hasLetters = /\p{Ll}/u.test(`${before?.text}${run?.text}`)
    return before && run && areWords && hasLetters
      ? (run.left - before.right) / run.size
      : Number.NaN
  }
  const gap = gapBefore(at)
  return (
    gap < GAP.cell && [at - 1, at + 1].some((place) => Math.abs(gapBefore(place) - gap) < GAP.equal)
  )
}

function joined(first: TextRun, between: string, second: TextRun): TextRun {
  const { y, size } = second.size > first.size ? second : first
  return {
    text: first.text + between + second.text,
    left: first.left,
    right: second.right,
    y,
    size,
  }
}

/** A wide gap separates two cells if an adjacent row has an edge at the same position. */
function linesOf(column: readonly TextRun[]): TextRun[] {
  const rows = rowsOf(column)
  const margin = column.reduce((most, { right }) => Math.max(most, right), 0)
  return rows.map((row, at) => {
    const near = [rows[at - 1], rows[at + 1]].flatMap((other) => other?.slice(1) ?? [])
    const isCell = (run: TextRun, before: TextRun): boolean =>
      run.left - before.right > GAP.cell * run.size ||
      near.some(
        ({ left, right }) =>
          isAt(left, run.left) || (isAt(right, run.right) && !isAt(right, margin)),
      )
    return row.reduce((line, run) =>
      joined(line, isCell(run, line) && !MARKER.test(line.text) ? CELL_GAP : ' ', run),
    )
  })
}

const isAt = (a: number, b: number): boolean => Math.abs(a - b) < 1

/** A bullet or a step's number is not a cell. */
const MARKER = /^(?:[^\p{L}\p{N}]|[\d.]+[.)]) *$/u

/** A line that crosses the gutter, such as a title, separates the columns above it from those below. */
function columnsOf(pieces: readonly TextRun[]): TextRun[][] {
  const lefts = new Map<number, number>()
  for (const { left } of pieces) lefts.set(Math.floor(left), (lefts.get(Math.floor(left)) ?? 0) + 1)
  const [best] = [...lefts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_GUTTERS)
    .map(([left]) => bandsOf(pieces, left - 1))
    .map((bands) => ({ bands, parted: bands.filter(({ length }) => length === 2).flat(2).length }))
    .sort((a, b) => b.parted - a.parted)
  if (!best || best.parted === 0) return [[...pieces]]
  return best.bands.flatMap((band) => (band.length === 2 ? band.flatMap(columnsOf) : band))
}

/** Splits the page into horizontal bands, top to bottom. Each band is two columns, or one if it is not prose on both sides. */
function bandsOf(pieces: readonly TextRun[], gutter: number): TextRun[][][] {
  const bands: TextRun[][] = [[]]
  for (const row of rowsOf(pieces)) {
    if (row.some(({ left, right }) => left < gutter && gutter < right)) bands.push(row, [])
    else bands.at(-1)?.push(...row)
  }
  return bands.map((band) => {
    const sides = [
      band.filter(({ left }) => left < gutter),
      band.filter(({ left }) => left >= gutter),
    ]
    return sides.every(isProse) ? sides : [band]
  })
}

function isProse(column: readonly TextRun[]): boolean {
  const lines = linesOf(column)
  const long = lines.filter(({ text }) => text.length >= PROSE_LINE && !text.includes(CELL_GAP))
  return lines.length >= 2 && 2 * long.length >= lines.length
}
