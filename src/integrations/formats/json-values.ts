import { JSONParser } from '@streamparser/json'
import { AsknownError } from '../../model/errors.ts'
import { isObject } from '../../model/json.ts'
import { parseJson } from '../../model/text/json-text.ts'
import { linesOf } from './lines.ts'
import type { Located, Position } from './source.ts'
import type { SourceFile } from './source-file.ts'

const NOT_JSON =
  'It is not one whole JSON object. Is it cut off, or has it a comment, a NaN or a stray comma?'
const NOT_LINES =
  'The file is one JSON document, and not JSON Lines. Put each memory on a line of its own, ' +
  "as jq -c '.[]' does for an array."
const BROKEN =
  'The JSON breaks off here: it is cut short, is not UTF-8, or has a comment, a NaN or a stray ' +
  'comma. The rest was not read.'

const TOO_DEEP = 'It has lists or objects nested too deeply to be read.'

/** Far more than any real record has, and far less than would overflow the stack. */
const MOST_LEVELS = 500

/** The opening of an array, or of an object that is spread over lines. */
const DOCUMENT = /^(?:\[|\{[ \t]*[\r\n])/

/** An object that wraps the list of records. */
const ENVELOPE = /^\{[^{[]*?"(results|memories|conversations)"\s*:\s*\[/i

function located(at: Position, value: unknown): Located<unknown> {
  return isWithin(value, MOST_LEVELS) ? { at, value } : { at, problem: TOO_DEEP }
}

function isWithin(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every((inner) => isWithin(inner, levels - 1))
}

/** The object on a file's first line, if that is a whole one. */
export function firstObjectOf({ head }: SourceFile): Record<string, unknown> | undefined {
  const value = parseJson(head.split(/[\r\n]/, 1).join())
  return isObject(value) ? value : undefined
}

export async function* valuesOnLines(file: SourceFile): AsyncGenerator<Located<unknown>> {
  if (DOCUMENT.test(file.head)) throw new AsknownError('INVALID_INPUT', NOT_LINES)
  let at = 0
  for await (const line of linesOf(file.bytes)) {
    at++
    if (typeof line !== 'string') {
      yield { at, problem: line.message }
    } else if (line.trim() !== '') {
      const value = parseJson(line.trim())
      yield value === undefined ? { at, problem: NOT_JSON } : located(at, value)
    }
  }
}

/**
 * Streams the records of an array, of an object that wraps an array, or of a sequence of objects.
 * `noun` labels their positions, as in "record 3". `beside` names a second array in the wrapper.
 */
export function valuesIn(
  file: SourceFile,
  noun: string,
  beside?: string,
): AsyncIterable<Located<unknown>> {
  const [, list] = ENVELOPE.exec(file.head) ?? []
  if (list) {
    const paths = [list, beside ?? []].flat().map((name) => `$.${name}.*`)
    return valuesAt(paths, file, noun)
  }
  if (!DOCUMENT.test(file.head)) return valuesOnLines(file)
  return valuesAt([file.head.startsWith('[') ? '$.*' : '$'], file, noun)
}

async function* valuesAt(
  paths: string[],
  { bytes }: SourceFile,
  noun: string,
): AsyncGenerator<Located<unknown>> {
  const parser = new JSONParser({ paths, keepStack: false, separator: '' })
  const ready: Located<unknown>[] = []
  let count = 0
  let isBroken = false
  parser.onValue = ({ value }) => ready.push(located(`${noun} ${++count}`, value))
  parser.onError = () => {
    isBroken = true
  }
  for await (const chunk of bytes) {
    parser.write(chunk)
    yield* ready.splice(0)
    if (isBroken) break
  }
  if (!isBroken && !parser.isEnded) parser.end()
  if (isBroken) yield { at: `${noun} ${count + 1}`, problem: BROKEN }
}
