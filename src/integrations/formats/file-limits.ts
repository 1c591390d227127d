import { AsknownError } from '../../model/errors.ts'

const MB = 2 ** 20

/** Limits for files that are read whole, and for their decompressed size. */
export const FILE_LIMITS = {
  /** Markdown, HTML, and the XML that a Word file unpacks to. */
  markupBytes: 8 * MB,
  /** A PDF or a Word file, with its pictures. */
  documentBytes: 100 * MB,
  pages: 5000,
  /** The decompressed size of one PDF stream, and of all streams together, excluding images. */
  streamBytes: 32 * MB,
  streamsBytes: 512 * MB,
  /** The decompressed size of all conversations in a zip. They are streamed, not held in memory. */
  archiveBytes: 16 * 1024 * MB,
  /** The deepest nesting of HTML elements. */
  depth: 500,
} as const

export function tooLarge(what: string, bytes: number): AsknownError {
  const limit = Math.round(bytes / MB).toLocaleString('en')
  return new AsknownError('TOO_LARGE', `${what} more than ${limit} MB. Split it.`)
}
