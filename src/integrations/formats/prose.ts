import { type FileLine, linesOf } from './lines.ts'
import type { Reader, SourceRecord } from './source.ts'
import type { SourceFile } from './source-file.ts'

const KEY_START = /-----BEGIN[A-Z0-9 ]{0,30}PRIVATE KEY/
const KEY_HEADER = /^\W*\w[\w-]*: /

/**
 * A reader for a format whose records span lines. It stops at the first line that is not UTF-8, since
 * the rest of the file is then in another encoding too.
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
 * A private key may have a blank line after its headers. If it were split there, redaction would miss its body. So that
 * blank line is moved down to the next one, which keeps later line numbers unchanged.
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
