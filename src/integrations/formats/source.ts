import type { Line } from './lines.ts'

/** One would-be memory of a file, or why that part of the file cannot be one. */
export type SourceRecord = { line: number } & (
  | { input: Record<string, unknown> }
  | { problem: string }
)

/** Reads the lines of a file as records. */
export type Reader = (lines: AsyncIterable<Line>) => AsyncIterable<SourceRecord>
