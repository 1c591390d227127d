import fc from 'fast-check'
import { AsknownError } from '../../src/model/errors.ts'

const SEED = Number(process.env.ASKNOWN_TEST_SEED ?? 20_261_005)
const RUNS = Number(process.env.ASKNOWN_TEST_RUNS ?? 30)

/** A case costs far less than a history does, so each run has this many. */
const CASES_PER_RUN = 10

/** Checks that `holds` throws for none of the values of some arbitraries. */
export function forAll(arbitraries, holds) {
  const property = fc.asyncProperty(...arbitraries, async (...values) => {
    await holds(...values)
  })
  return fc.assert(property, { seed: SEED, numRuns: RUNS * CASES_PER_RUN })
}

/** Undefined if the work ends in an `AsknownError`. Any other error is a bug, and is thrown. */
export async function unlessRefused(work) {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
  }
}

export async function collected(values) {
  const all = []
  for await (const value of values) all.push(value)
  return all
}

export const oneOf = (values) => fc.constantFrom(...values)

const AWKWARD = [
  ...' \t\n\r\0"\'`\\/<>[]{}()#*=:;,.!?-_|&$%@09',
  ...'\u0085\u00A0\u0301\u200B\u2028\u202E\uFEFFİßﬃ’＜中。😀',
  ...['\uD800', '\r\n', '\n\n', '\x1b[1m', '__proto__', 'constructor', '1e999', '9'.repeat(20)],
]

const scrap = fc.oneof(
  { arbitrary: oneOf(AWKWARD), weight: 4 },
  fc.string({ unit: 'binary', maxLength: 3 }),
)

/** These words in any order, among awkward characters. */
export function textOf(words, maxLength = 24) {
  const word = fc.tuple(oneOf(words), oneOf([' ', ' ', ''])).map((parts) => parts.join(''))
  return fc
    .array(fc.oneof({ arbitrary: word, weight: 3 }, scrap), { maxLength, size: 'max' })
    .map((pieces) => pieces.join(''))
}

const place = fc.noBias(fc.nat())

/** A text with a few stretches cut out, replaced or repeated, or with its end cut off. */
export function misspelled(texts) {
  const edit = fc.tuple(place, oneOf([0, 0, 1, 1, 2, 9, Infinity]), fc.option(scrap, { freq: 3 }))
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((edited, [where, length, insert]) => {
      const at = where % (edited.length + 1)
      const repeated = edited.slice(Math.max(0, at - length), at)
      return edited.slice(0, at) + (insert ?? repeated) + edited.slice(at + length)
    }, text),
  )
}

/** Bytes with one changed, or with their end cut off. */
export function damaged(bytes) {
  return fc.tuple(place, fc.integer({ min: 0, max: 255 })).map(([where, flips]) => {
    const at = where % bytes.length
    return flips === 0 ? bytes.subarray(0, at) : Buffer.from(bytes.with(at, bytes[at] ^ flips))
  })
}

const oddValue = fc.oneof(
  oneOf([
    undefined,
    null,
    true,
    0,
    -1,
    1e300,
    '',
    [],
    [null],
    {},
    { toString: 1 },
    [{ toString: 1 }],
  ]),
  scrap,
  fc.jsonValue({ maxDepth: 2 }),
)

function pathsIn(value) {
  const inner = typeof value === 'object' ? Object.entries(value ?? {}) : []
  return [[], ...inner.flatMap(([name, one]) => pathsIn(one).map((path) => [name, ...path]))]
}

function withAt(value, [name, ...path], other) {
  if (name === undefined) return other
  const inner = withAt(value[name], path, other)
  return Array.isArray(value) ? value.with(name, inner) : { ...value, [name]: inner }
}

/** A JSON value with a few of its parts missing, or of another type. */
export function misshapen(values) {
  const edits = fc.array(fc.tuple(place, oddValue), { minLength: 1, maxLength: 3 })
  return fc.tuple(values, edits).map(([value, all]) =>
    all.reduce((edited, [where, other]) => {
      const paths = pathsIn(edited)
      return withAt(edited, paths[where % paths.length], other) ?? null
    }, value),
  )
}

/** The JSON of one of these values, spoiled in its shape or in its spelling. */
export function spoiledJson(values, spell = (value) => JSON.stringify(value)) {
  return fc.oneof(misshapen(oneOf(values)).map(spell), misspelled(oneOf(values).map(spell)))
}
