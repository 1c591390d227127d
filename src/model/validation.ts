import * as z from 'zod'
import { chunks } from './collections.ts'
import { AsknownError } from './errors.ts'
import { inDigits, LIMITS } from './limits.ts'
import { mapPaced } from './pace.ts'

const MOST_ISSUES = 3
const ITEMS_A_PART = 50
const LONGEST_FIELD_NAME = 40

/** Marks an issue whose code is `TOO_LARGE`. */
const TOO_LARGE = { tooLarge: true }

/** Parses `input`, or throws an error that names each bad field and what it accepts. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: wording })
  return parsed.success ? parsed.data : refuse(parsed.error.issues)
}

/** Like `validate`, for an input whose only field is a long list. It validates in chunks, and yields between them. */
export async function validateInParts(
  schema: z.ZodType,
  input: unknown,
  field: string,
): Promise<unknown> {
  const list: unknown = Object(input)[field]
  if (!Array.isArray(list) || list.length <= ITEMS_A_PART || list.length > LIMITS.batch)
    return validate(schema, input)
  const parts = await mapPaced(chunks(list, ITEMS_A_PART), (items, part) => {
    const parsed = schema.safeParse({ ...Object(input), [field]: items }, { error: wording })
    if (parsed.success) return Object(parsed.data)[field]
    const inWhole = (key: PropertyKey, at: number): PropertyKey =>
      at === 1 ? Number(key) + part * ITEMS_A_PART : key
    return refuse(parsed.error.issues.map((issue) => ({ ...issue, path: issue.path.map(inWhole) })))
  })
  return { [field]: parts.flat() }
}

function refuse(found: readonly z.core.$ZodIssue[]): never {
  const issues = found.map((issue) => excessIn(issue) ?? issue)
  const tooLarge = issues.some(excessIn)
  const message = issues.slice(0, MOST_ISSUES).map(describe).join('; ')
  throw new AsknownError(tooLarge ? 'TOO_LARGE' : 'INVALID_INPUT', message)
}

/** Finds a `TOO_LARGE` issue, even when it is nested in the issue of a union or of a record's key. */
function excessIn(issue: z.core.$ZodIssue): z.core.$ZodIssue | undefined {
  if (issue.code === 'custom') return issue.params?.tooLarge ? issue : undefined
  if (issue.code === 'invalid_key') return issue.issues.some(excessIn) ? issue : undefined
  const inner = issue.code === 'invalid_union' && issue.errors.flat().map(excessIn).find(Boolean)
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : undefined
}

function describe({ path, message }: z.core.$ZodIssue): string {
  const field = z.core.toDotPath(path.map((key) => (typeof key === 'string' ? clip(key) : key)))
  return field ? `${field}: ${message}` : message
}

export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const unknown = issue.keys.slice(0, MOST_ISSUES).map((key) => JSON.stringify(clip(key)))
      return `unknown field ${unknown.join(', ')}; the fields are ${fieldsOf(issue)}`
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`
    case 'invalid_key':
      return `the name ${issue.issues[0]?.message}`
    case 'invalid_type':
      return wrongType(issue)
    default:
      return undefined
  }
}

function wrongType(issue: z.core.$ZodRawIssue<z.core.$ZodIssueInvalidType>): string | undefined {
  if (issue.input === undefined) return `is required (${issue.expected})`
  if (issue.inst instanceof z.ZodObject)
    return `expected an object; the fields are ${fieldsOf(issue)}`
  // The client sends Infinity in place of any value that JSON cannot represent.
  return issue.input === Infinity ? `is not a valid ${issue.expected}` : undefined
}

function fieldsOf({ inst }: z.core.$ZodRawIssue): string {
  return inst instanceof z.ZodObject ? Object.keys(inst.shape).join(', ') : ''
}

function clip(name: string): string {
  return name.length > LONGEST_FIELD_NAME ? `${name.slice(0, LONGEST_FIELD_NAME)}…` : name
}

function stringUpTo(bytes: number): z.ZodString {
  const error = `must be at most ${inDigits(bytes)} bytes of UTF-8; shorten or split it`
  return z.string().refine((value) => value.length <= bytes && Buffer.byteLength(value) <= bytes, {
    error,
    abort: true,
    params: TOO_LARGE,
  })
}

/** Free text. NUL and lone surrogates, which databases cannot store, are replaced with U+FFFD. */
export function prose(bytes: number): z.ZodString {
  return stringUpTo(bytes).overwrite((value) => value.toWellFormed().replaceAll('\0', '\uFFFD'))
}

export function filled(schema: z.ZodString): z.ZodString {
  return schema.regex(/\S/, 'must not be empty or only white space')
}

/** A name that identifies someone. Invalid characters are rejected, since replacing them could merge two names. */
export const identifier = filled(stringUpTo(LIMITS.nameBytes)).refine(
  (value) => value.isWellFormed() && !value.includes('\0'),
  'must not contain a NUL or a lone surrogate',
)

/** A list whose length is checked before any of its items, so a huge one is refused at once. */
export function listOf<Item extends z.ZodType>(
  item: Item,
  most: number,
): z.ZodType<z.output<Item>[], readonly z.input<Item>[]> {
  const fits = (value: unknown): boolean => !Array.isArray(value) || value.length <= most
  const tooLong = `must have at most ${inDigits(most)} items; split it`
  return sizedFirst(z.array(item).max(most), fits, tooLong)
}

/** Rejects an oversized value as `TOO_LARGE` before the schema parses its contents. */
export function sizedFirst<Schema extends z.ZodType>(
  schema: Schema,
  fits: (value: unknown) => boolean,
  message: string,
): z.ZodType<z.output<Schema>, z.input<Schema>> {
  return z.preprocess((input: z.input<Schema>, context) => {
    if (!fits(input)) context.issues.push({ code: 'custom', input, message, params: TOO_LARGE })
    return input
  }, schema)
}

export function countUpTo(most: number): z.ZodInt {
  const error = `must be a whole number from 1 to ${inDigits(most)}`
  return z.int({ error }).min(1, { error }).max(most, { error })
}

export function aFunction<T>(): z.ZodCustom<T, T> {
  return z.custom<T>((value) => typeof value === 'function', 'must be a function')
}
