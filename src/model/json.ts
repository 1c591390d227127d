import { stringify } from 'safe-stable-stringify'
import * as z from 'zod'
import { inDigits, LIMITS } from './limits.ts'
import { filled, prose, sizedFirst } from './validation.ts'

export type Scalar = string | number | boolean | null
export type Json = Scalar | Json[] | { [name: string]: Json }

export const label = filled(prose(LIMITS.nameBytes))

export const scalar = z.union([prose(LIMITS.valueBytes), z.number(), z.boolean(), z.null()], {
  error: 'must be a string, a finite number, true, false or null',
})

/** An object with arbitrary keys. The number of keys is checked before any value is parsed. */
export function fieldsOf<Value>(
  value: z.ZodType<Value, Value>,
): z.ZodType<Record<string, Value>, Record<string, Value>> {
  // `z.record` would silently drop `__proto__`.
  const record = z.preprocess(
    (input: Record<string, Value>, context) => {
      if (Object.hasOwn(input ?? {}, '__proto__'))
        context.issues.push({ code: 'custom', input, message: 'cannot have a field "__proto__"' })
      return input
    },
    z.record(label, value),
  )
  const fits = (given: unknown): boolean =>
    typeof given !== 'object' || Object.keys(given ?? {}).length <= LIMITS.fields
  return sizedFirst(record, fits, `must have at most ${LIMITS.fields} fields`)
}

export const nested: z.ZodType<Json, Json> = z.lazy(() =>
  z.union([scalar, z.array(nested), fieldsOf(nested)], {
    error:
      'must be JSON: a string, a finite number, true, false, null, or lists and objects of them',
  }),
)

/** Checks a value's JSON size and depth before parsing it, and stops early on a huge or circular value. */
export function smallJson<T>(schema: z.ZodType<T, T>): z.ZodType<T, T> {
  const fits = (given: unknown): boolean => {
    let parts = 0
    const isShallow = (value: unknown, depth: number): boolean =>
      ++parts <= LIMITS.valueBytes &&
      (typeof value !== 'object' ||
        (depth < LIMITS.valueDepth &&
          Object.values(value ?? {}).every((inner) => isShallow(inner, depth + 1))))
    return isShallow(given, 0) && Buffer.byteLength(stringify(given) ?? '') <= LIMITS.valueBytes
  }
  const limit = `${inDigits(LIMITS.valueBytes)} bytes and ${LIMITS.valueDepth} levels`
  return sizedFirst(schema, fits, `must be at most ${limit} of JSON; put the rest in the text`)
}

export const json = smallJson(nested)

/** Canonical JSON: equal values produce the same text, whatever the order of their fields. */
export function canonical(value: Json | object): string {
  return stringify(value) ?? 'null'
}

/** JSON with none of the characters that some readers take for the end of a line. */
export function toJsonLine(value: object): string {
  return escaped(JSON.stringify(value), /[\u0085\u2028\u2029]/g)
}

/** JSON with these characters written as escapes. */
export function escaped(json: string, characters: RegExp): string {
  return json.replace(characters, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** The names, strings and numbers in a value. */
export function wordsIn(value: Json): string[] {
  const words: string[] = []
  const collect = (part: Json): void => {
    if (part === null || typeof part === 'boolean') return
    if (typeof part !== 'object') words.push(String(part))
    else for (const inner of Array.isArray(part) ? part : Object.entries(part)) collect(inner)
  }
  collect(value)
  return words
}

export function isObject(value: Json | undefined): value is Record<string, Json>
export function isObject(value: unknown): value is Record<string, unknown>
export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
