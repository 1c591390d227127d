import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { claimInput } from '../../model/facts/claim.ts'
import { isObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { bare } from './fields.ts'
import { valuesOnLines } from './json-values.ts'
import { type Reader, recordsOf } from './source.ts'
import { readWrittenTime } from './written-time.ts'

/** Maps variant spellings such as `observed_at` and `Text` to the real field names. */
const namesOf = (shape: object): Map<string, string> =>
  new Map(Object.keys(shape).map((name) => [bare(name), name]))
const FIELDS = namesOf(memoryInput.shape)
const CLAIM_FIELDS = namesOf(claimInput.shape)

const yesOrNo = z.stringbool()

/** One `MemoryInput` on each line. */
export const readJsonLines: Reader = (file) =>
  recordsOf(valuesOnLines(file), async function* (value, at) {
    yield { at, input: await toInput(value) }
  })

async function toInput(record: unknown): Promise<Record<string, unknown>> {
  if (!isObject(record)) {
    throw new AsknownError('INVALID_INPUT', 'It must be an object, such as {"text": "…"}.')
  }
  const input = await tidyFields(record, FIELDS)
  if (!Array.isArray(input.claims) || input.claims.length > LIMITS.claims) return input
  const claims = input.claims.map((claim) =>
    isObject(claim) ? tidyFields(claim, CLAIM_FIELDS) : claim,
  )
  return { ...input, claims: await Promise.all(claims) }
}

async function tidyFields(
  record: object,
  names: ReadonlyMap<string, string>,
): Promise<Record<string, unknown>> {
  const fields = new Map<string, unknown>()
  for (const [written, value] of Object.entries(record)) {
    const name = names.get(bare(written)) ?? written
    // Tables that are saved as JSON have null or '' in their empty cells.
    if (name !== 'text' && name !== 'value' && (value === null || value === '')) continue
    if (fields.has(name)) throw new AsknownError('INVALID_INPUT', `${name}: it is given twice.`)
    fields.set(name, typeof value === 'string' ? await tidy(name, value) : value)
  }
  return Object.fromEntries(fields)
}

/** Converts a string to the field's type. An invalid value passes through, for the store to reject. */
async function tidy(name: string, value: string): Promise<unknown> {
  switch (name) {
    case 'observedAt':
    case 'validFrom':
    case 'validUntil':
      return readWrittenTime(value, name)
    case 'kind':
    case 'origin':
    case 'op':
      return value.trim().toLowerCase()
    case 'importance':
    case 'confidence':
    case 'priority':
      return /\d/.test(value) ? Number(value) : value
    case 'private':
      return yesOrNo.safeParse(value.trim()).data ?? value
    default:
      return value
  }
}
