import { AsknownError } from '../../model/errors.ts'

const MB = 2 ** 20

/** Of the files that are read whole, and what they unpack to. */
export const FILE_LIMITS = {
  /** Markdown, HTML, and the XML that a Word file unpacks to. */
  markupBytes: 8 * MB,
  /** A PDF or a Word file, with its pictures. */
  documentBytes: 100 * MB,
  pages: 5000,
  /** What one stream of a PDF unpacks to, and all of them, less pictures. */
  streamBytes: 32 * MB,
  streamsBytes: 512 * MB,
  /** What the conversations in a zip unpack to. They are not held at once. */
  archiveBytes: 16 * 1024 * MB,
  /** How deep the elements of a page may lie in one another. */
  depth: 500,
} as const

export function tooLarge(what: string, bytes: number): AsknownError {
  const limit = Math.round(bytes / MB).toLocaleString('en')
  return new AsknownError('TOO_LARGE', `${what} more than ${limit} MB. Split it.`)
}
