import { AsknownError } from '../../model/errors.ts'
import { inDigits } from '../../model/limits.ts'
import { giveWay } from '../../model/pace.ts'
import type { Taken } from './heap-budget.ts'

/** No operation needs half this depth, and the value limit allows 100 values for each memory of a full batch. */
const MOST_LEVELS = 32
const MOST_VALUES = 1_000_000
const ROOM = { '{': 1000, '[': Infinity }

const [QUOTE, BACKSLASH] = Buffer.from('"\\')

const UTF_8 = new TextDecoder('utf-8', { fatal: true })

/** The measured worst-case heap use of a write, in bytes, for each byte and each JSON value of its body. */
const COST = { byte: 12, value: 1500 }

const SCANNED_AT_ONCE = 2 ** 16

/** Parses the body as JSON, whatever its declared type. An empty body is `{}`. */
export async function jsonOf(request: Request, mostBytes: number, room?: Taken): Promise<unknown> {
  try {
    const chunks: Uint8Array[] = []
    const shape = new Shape()
    for await (const chunk of upTo(mostBytes, request)) {
      for (let at = 0; at < chunk.length; at += SCANNED_AT_ONCE) {
        const part = chunk.subarray(at, at + SCANNED_AT_ONCE)
        const values = shape.add(part)
        room?.add(COST.byte * part.length + COST.value * values)
        if (chunks.length + at > 0) await giveWay()
      }
      chunks.push(chunk)
    }
    const text = UTF_8.decode(Buffer.concat(chunks))
    if (chunks.length > 1) await giveWay()
    return text === '' ? {} : JSON.parse(text)
  } catch (error) {
    if (error instanceof AsknownError) throw error
    // The parser's own message would quote the text.
    throw new AsknownError('INVALID_INPUT', 'The body is not JSON in UTF-8. Send one JSON object.')
  }
}

/** Hono's body limit middleware copies the request, which fails with the request objects of its Node adapter. */
async function* upTo(most: number, { headers, body }: Request): AsyncGenerator<Uint8Array> {
  const expectRoomFor = (bytes: number): void => {
    if (bytes > most) refuse(`${inDigits(most)} bytes`)
  }
  expectRoomFor(Number(headers.get('Content-Length')))
  let bytes = 0
  // Cancelling would close the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length
    expectRoomFor(bytes)
    yield chunk
  }
}

/** Checks a body's depth and size before parsing. Parsing millions of brackets would block the server for seconds. */
class Shape {
  /** How many more commas each open array or object may contain. */
  readonly #room: number[] = []
  #values = 0
  #isInString = false
  #isEscaped = false

  /** Scans the next part of the body, and returns how many values begin in it. */
  add(bytes: Uint8Array): number {
    const before = this.#values
    for (const byte of bytes) {
      if (this.#isEscaped) this.#isEscaped = false
      else if (byte === QUOTE) this.#isInString = !this.#isInString
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH
      else this.#note(String.fromCharCode(byte))
    }
    return this.#values - before
  }

  #note(character: string): void {
    const room = this.#room
    if (character === ']' || character === '}') room.pop()
    else if (character === '[' || character === '{' || character === ',') {
      const left = character === ',' ? (room.pop() ?? Infinity) - 1 : ROOM[character]
      if (left === 0) refuse(`${inDigits(ROOM['{'])} fields in an object`)
      if (room.push(left) > MOST_LEVELS) refuse(`${MOST_LEVELS} levels of nesting`)
      if (++this.#values > MOST_VALUES) refuse(`${inDigits(MOST_VALUES)} values`)
    }
  }
}

function refuse(limit: string): never {
  throw new AsknownError('TOO_LARGE', `The body must have at most ${limit}. Send less at a time.`)
}
