import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { AsknownError, codeOf } from '../../model/errors.ts'

/** The lines of UTF-8 bytes, whatever their line ends, without a byte-order mark. */
export function linesOf(bytes: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  return createInterface({
    input: Readable.from(decode(bytes)),
    crlfDelay: Number.POSITIVE_INFINITY,
  })
}

async function* decode(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  try {
    for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true })
  } catch (cause) {
    if (codeOf(cause) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw cause
    const message = 'The file is not UTF-8 text. Save it as UTF-8, and import it again.'
    throw new AsknownError('INVALID_INPUT', message, { cause })
  }
}
