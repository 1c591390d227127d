import * as z from 'zod'
import { AsknownError } from '../../model/errors.ts'
import { isObject } from '../../model/json.ts'
import { type Instant, time } from '../../model/time.ts'
import { readWrittenTime } from './written-time.ts'

const yesOrNo = z.stringbool()

/** As seconds this is the year 5138, and as milliseconds 1973. */
const LEAST_MILLISECONDS = 1e11

/** Normalises a field name, so that `user_id`, `userId` and `User ID` are equal. */
export const bare = (name: string): string => name.replace(/[\s_-]/g, '').toLowerCase()

/** A record from another program, with lenient field names. `null` and `""` count as absent. */
export class Fields {
  readonly values: Readonly<Record<string, unknown>>

  /** A value that is not an object has no fields. */
  constructor(value: unknown) {
    this.values = isObject(value) ? value : {}
  }

  get(name: string): unknown {
    const written = Object.hasOwn(this.values, name)
      ? name
      : Object.keys(this.values).find((other) => bare(other) === bare(name))
    const value = written === undefined ? undefined : this.values[written]
    return value === null || value === '' ? undefined : value
  }

  /** The field as a trimmed string. */
  text(name: string): string | undefined {
    const value = this.get(name)
    if (typeof value === 'object') throw invalid(name, 'must be text')
    return value === undefined ? undefined : String(value).trim() || undefined
  }

  required(name: string): string {
    const text = this.text(name)
    if (text === undefined) throw invalid(name, 'is missing or empty')
    return text
  }

  /** An enum-like field, such as a status, in lower case. */
  word(name: string): string | undefined {
    return this.text(name)?.toLowerCase()
  }

  number(name: string): number | undefined {
    const text = this.text(name)
    if (text !== undefined && !Number.isFinite(Number(text)))
      throw invalid(name, 'must be a number')
    return text === undefined ? undefined : Number(text)
  }

  is(name: string): boolean {
    const value = this.get(name)
    return typeof value !== 'object' && yesOrNo.safeParse(String(value).trim()).data === true
  }

  /** A single value becomes a list of one. */
  list(name: string): unknown[] {
    return [this.get(name) ?? []].flat()
  }

  object(name: string): Fields {
    return new Fields(this.get(name))
  }

  /** A time in words or ISO 8601, or in seconds or milliseconds since 1970. */
  async time(name: string): Promise<Instant | undefined> {
    const text = this.text(name)
    if (text === undefined || Number(text) === 0) return undefined
    const count = /^\d{9,}(?:\.\d+)?$/.test(text) ? Number(text) : this.get(name)
    const given =
      typeof count === 'number'
        ? new Date(Math.round(count < LEAST_MILLISECONDS ? count * 1000 : count))
        : await readWrittenTime(text, name)
    const { data } = time.safeParse(given)
    if (data === undefined) throw invalid(name, 'is not a time between the years 0 and 9999')
    return data
  }
}

export function invalid(name: string, fault: string): AsknownError {
  return new AsknownError('INVALID_INPUT', `${name}: ${fault}.`)
}
