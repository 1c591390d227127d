import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { isSaid, type Step } from '../../model/coding/step.ts'
import { deedsOfLine, parsed } from './lines.ts'
import { textOf } from './tool-calls.ts'

/** A longer line is a tool's result or an image, and is not parsed. */
const LONGEST_LINE = 2 ** 20

/** Of a longer transcript only the end is read, so that a hook stays within its time. */
const MOST_BYTES = 256 * 2 ** 20

const NEWLINE = 10

export interface Transcript {
  /** Each step has the byte offset of its line. */
  steps: (Step & { offset?: number })[]
  bytes: number
}

/** Reads any host's JSON Lines transcript. A missing file reads as empty. */
export function readTranscript(path: string): Transcript {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) return { steps: [], bytes: 0 }
  // Gemini CLI writes a message again, under the same id, whenever it changes.
  const byLine = new Map<string | number, Transcript['steps']>()
  for (const { text, offset } of linesIn(path, stats.size)) {
    const line = parsed(text)
    const at = Date.parse(textOf(line.timestamp) ?? '') || undefined
    const steps = deedsOfLine(line).map((deed) => ({ ...deed, at, cwd: textOf(line.cwd), offset }))
    if (steps.length > 0) byLine.set(textOf(line.id) ?? offset, steps)
  }
  return { steps: withoutEchoes([...byLine.values()].flat()), bytes: stats.size }
}

export function firstLineOf(path: string): ReturnType<typeof parsed> {
  const [first] = linesIn(path, LONGEST_LINE)
  return parsed(first?.text)
}

/** An agent changes directory as it works, so the first directory is used for the whole transcript. */
export function startFolderOf(path: string): string | undefined {
  for (const { text } of linesIn(path, 4 * LONGEST_LINE)) {
    const folder = textOf(parsed(text).cwd)
    if (folder) return folder
  }
  return undefined
}

function withoutEchoes<T extends Step>(steps: readonly T[]): T[] {
  let last = ''
  return steps.filter((step) => {
    if (!isSaid(step)) return true
    const isEcho = last === step.speaker + step.text
    last = step.speaker + step.text
    return !isEcho
  })
}

/** `readline` would hold each line whole, and one can have hundreds of megabytes. */
function* linesIn(path: string, size: number): Generator<{ text: string; offset: number }> {
  const file = openSync(path, 'r')
  const buffer = Buffer.allocUnsafe(LONGEST_LINE)
  try {
    let offset = Math.max(0, size - MOST_BYTES)
    for (let isInLine = offset > 0; offset < size; ) {
      const read = readSync(file, buffer, 0, Math.min(LONGEST_LINE, size - offset), offset)
      const chunk = buffer.subarray(0, read)
      const isLast = read < LONGEST_LINE
      let start = 0
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        if (!isInLine) yield { text: chunk.toString('utf8', start, end), offset: offset + start }
        isInLine = false
        start = end + 1
      }
      if (isLast && !isInLine) yield { text: chunk.toString('utf8', start), offset: offset + start }
      if (isLast) return
      isInLine ||= start === 0
      offset += start || read
    }
  } finally {
    closeSync(file)
  }
}
