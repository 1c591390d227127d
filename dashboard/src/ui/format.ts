import type { Json, Scope } from 'asknown'
import { SCOPE_FIELDS } from '../../../src/model/scope.ts'
import { parseIso, toIso } from '../../../src/model/time.ts'

// Times are shown and typed in UTC, as the store reads a bare date.

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' })
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium', timeZone: 'UTC' })

export const dayOf = (time: string | number): string => DAY.format(new Date(time))

/** The day, and as much of the clock as is not zero. What is no time, as in an address, stays as it is. */
export function timeOf(time: string | number): string {
  const instant = typeof time === 'string' ? parseIso(time) : time
  if (instant === undefined) return String(time)
  const clock = CLOCK.format(instant).replace(/:00$/, '')
  return clock === '00:00' ? dayOf(instant) : `${dayOf(instant)}, ${clock}`
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}

export const memories = (count: number): string => counted(count, 'memory', 'memories')

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

export function scopeInWords(scope: Scope, none = 'everyone'): string {
  const set = SCOPE_FIELDS.filter((field) => scope[field] !== undefined)
  return set.map((field) => `${field} ${isolated(scope[field] ?? '')}`).join(', ') || none
}

export function valueInWords(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(valueInWords).join(', ')
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** Keeps a name that runs right to left from reordering the words around it. */
export function isolated(name: string): string {
  return /^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`
}

/** A time as it is typed: the date, and as much of the clock as is not zero. */
export function timeToType(time: string | undefined): string {
  const instant = parseIso(time ?? '')
  if (instant === undefined) return ''
  return toIso(instant)
    .replace(/(?:T00:00:00\.000|:00\.000|\.000)?Z$/, '')
    .replace('T', ' ')
}
