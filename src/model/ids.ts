import { customAlphabet } from 'nanoid'
import * as z from 'zod'
import { filled, prose } from './validation.ts'

/** Lower case, and without the letters that look like digits, so that ids survive being copied. */
const random = customAlphabet('0123456789abcdefghjkmnpqrstvwxyz')

/** Ids are random, so that a store restored from a backup cannot hand one out again. */
export const newMemoryId = (): string => `m${random(15)}`
export const newEventId = (): string => `e${random(19)}`
export const newTokenId = (): string => `t${random(15)}`

/** Any short string is taken as an id: one that names nothing is `NOT_FOUND`, whatever its shape. */
export const memoryId = filled(prose(128))

/** Only a string of this shape is repeated in a message or an event; another could be anything. */
export function isMemoryId(id: string): boolean {
  return /^m[0-9a-hjkmnp-tv-z]{15}$/.test(id)
}

/** For where no lookup would say that an id is misspelt. */
export const wellFormedId = z.string().refine(isMemoryId, 'must be the id of a memory')
