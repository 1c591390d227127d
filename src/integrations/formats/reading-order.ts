/** Some text on one line of a page. `y` is its baseline, from the top. */
export interface Run {
  text: string
  left: number
  right: number
  y: number
  /** Of its font. */
  size: number
}

/** In sizes of the font: a gap that is a space, one that may part columns, and how far baselines of one line differ. */
const GAP = { space: 0.12, column: 1, baseline: 0.5 }

/** A column of prose has lines of so many characters, and one of a table has shorter ones. */
const PROSE_LINE = 22

/** So many places are tried for the gap between two columns. */
const MOST_GUTTERS = 12

/** The lines of a page as one reads them, whatever order they were drawn in: down each column, and across a table. */
export function linesInOrder(runs: readonly Run[]): Run[] {
  const pieces = rowsOf(runs).flatMap((row) => merged(row, GAP.column))
  return columnsOf(pieces).flatMap((column) =>
    rowsOf(column).flatMap((row) => merged(row, Infinity)),
  )
}

/** From the top, and each from the left. */
function rowsOf(runs: readonly Run[]): Run[][] {
  const rows: Run[][] = []
  for (const run of runs.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1)
    if (row?.[0] && run.y - row[0].y <= GAP.baseline * Math.max(run.size, row[0].size))
      row.push(run)
    else rows.push([run])
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left))
}

/** What stands between the cells of a table's row. */
export const CELL_GAP = ' | '

function merged(row: readonly Run[], widestGap: number): Run[] {
  const all: Run[] = []
  for (const run of row) {
    const last = all.at(-1)
    const gap = last ? (run.left - last.right) / run.size : 0
    if (!last || gap > widestGap) {
      all.push({ ...run })
      continue
    }
    // A bullet or a number is no cell.
    const isCell = gap > GAP.column && !/^(?:\P{L}|[\d.]+[.)])$/u.test(last.text.trim())
    const between = isCell ? CELL_GAP : gap > GAP.space ? ' ' : ''
    const { y, size } = run.text.length > last.text.length ? run : last
    Object.assign(last, { text: last.text + between + run.text, right: run.right, y, size })
  }
  return all
}

/** A line that crosses the gutter, such as a title, parts the columns above it from those below. */
function columnsOf(pieces: readonly Run[]): Run[][] {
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

/** From the top, each band as its two columns, or whole. */
function bandsOf(pieces: readonly Run[], gutter: number): Run[][][] {
  const bands: Run[][] = [[]]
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

function isProse(column: readonly Run[]): boolean {
  const long = column.filter(({ text }) => text.length >= PROSE_LINE)
  return column.length >= 2 && 2 * long.length >= column.length
}
