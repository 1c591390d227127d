import { type FileLine, linesOf } from './lines.ts'
import type { Reader, SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

const KEY_START = /-----BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY/
const KEY_HEADER = /^\W*\w[\w-]*: /

/**
 * A reader for a format whose records span lines. It stops at a line that is not text, since the
 * rest of such a file is in another encoding too.
 */
export function proseReader(
  read: (lines: AsyncIterable<string>, file: SourceFile) => AsyncIterable<SourceRecord>,
): Reader {
  return async function* (file) {
    file.expectText()
    const problems: SourceRecord[] = []
    async function* readable(source: AsyncIterable<FileLine>): AsyncGenerator<string> {
      let line = 0
      for await (const text of source) {
        line++
        if (typeof text !== 'string') {
          problems.push({ at: line, problem: `${text.message} The rest was not read.` })
          return
        }
        yield text.trimEnd()
      }
    }
    yield* read(withKeysWhole(readable(linesOf(file.bytes))), file)
    yield* problems
  }
}

/**
 * A private key may have a blank line after its headers. Split there, its body would not be known
 * for a secret. So that line is moved down to the next blank one, and later lines keep their numbers.
 */
async function* withKeysWhole(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let inHeaders = false
  let held = 0
  for await (const line of lines) {
    if (line !== '') {
      inHeaders = KEY_START.test(line) || (inHeaders && KEY_HEADER.test(line))
      yield line
    } else if (inHeaders) {
      held++
    } else {
      for (; held > 0; held--) yield ''
      yield ''
    }
  }
}
