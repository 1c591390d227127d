import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { AsknownError } from '../../model/errors.ts'

/** A line without its line end, or the reason why it is not text. */
export type FileLine = string | AsknownError

const utf8 = new TextDecoder('utf-8', { fatal: true })

/** Splits bytes at any line end, and decodes each line alone, so that a bad byte spoils only one. */
export async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<FileLine> {
  const input = Readable.from(bytes, { objectMode: false, encoding: 'latin1' })
  for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    yield decode(Buffer.from(line, 'latin1'))
  }
}

export function decode(line: Uint8Array): FileLine {
  try {
    return utf8.decode(line)
  } catch {
    return new AsknownError(
      'INVALID_INPUT',
      'It is cut off inside a character, or is not UTF-8. Save the file as UTF-8.',
    )
  }
}
