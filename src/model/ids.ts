import { customAlphabet } from 'nanoid'
import * as z from 'zod'
import { filled, prose } from './validation.ts'

/** Lower case, and without the letters that look like digits, so that ids survive being copied. */
const random = customAlphabet('0123456789abcdefghjkmnpqrstvwxyz')

/** Ids are random, so that a store restored from a backup cannot reuse an id. */
export const newMemoryId = (): string => `m${random(15)}`
export const newEventId = (): string => `e${random(19)}`
export const newTokenId = (): string => `t${random(15)}`

/** Any short string is accepted as an id. An unknown id is `NOT_FOUND`, whatever its format. */
export const memoryId = filled(prose(128))

/** Only a well-formed id is echoed in a message or an event, since any other string could be sensitive. */
export function isMemoryId(id: string): boolean {
  return /^m[0-9a-hjkmnp-tv-z]{15}$/.test(id)
}

/** For inputs that are never looked up, where a misspelt id would otherwise go unnoticed. */
export const wellFormedId = z.string().refine(isMemoryId, 'must be the id of a memory')
