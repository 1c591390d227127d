import * as z from 'zod'
import { type Json, json, label } from '../json.ts'
import type { Origin } from '../origin.ts'
import type { LocalScope } from '../scope.ts'
import { type Instant, isoTime, time, toIso } from '../time.ts'
import { condition, readConditions } from './condition.ts'

export const OPS = ['set', 'override', 'end'] as const
export type Op = (typeof OPS)[number]

export const claimInput = z
  .strictObject({
    /** The attribute, such as `home.city`. */
    key: label,
    /** Absent on an `end`, unless it names a member of a many-valued key. */
    value: json.optional(),
    /** Whose key it is. Default: `user:ID`, else `project:ID`, else `tenant`, by the handle's scope. */
    subject: label.optional(),
    /** An `override` needs an end date, after which the previous value applies again. Default: `set`. */
    op: z.enum(OPS).default('set'),
    /** Default: the memory's. */
    validFrom: time.optional(),
    validUntil: time.optional(),
    when: condition.optional(),
    unless: condition.optional(),
    /** Settles a tie between conditions that both hold: the higher wins. Default: 0. */
    priority: z.number().default(0),
  })
  .refine(({ op, value }) => op === 'end' || value !== undefined, {
    path: ['value'],
    error: "is required, unless op is 'end'",
  })

export type ClaimInput = z.input<typeof claimInput>
export type ClaimDraft = z.output<typeof claimInput>

export function defaultSubject({ user, project }: LocalScope): string {
  if (user !== undefined) return `user:${user}`
  return project === undefined ? 'tenant' : `project:${project}`
}

/** A position in valid time. */
export interface Point {
  validFrom: Instant
  /** For an undated claim, its commit number, which orders claims that start at the same instant. */
  commit?: number
}

export function precedes(a: Point, b: Point): boolean {
  if (a.validFrom !== b.validFrom) return a.validFrom < b.validFrom
  return a.commit !== undefined && b.commit !== undefined && a.commit < b.commit
}

/** The latest point: by `validFrom`, and then by commit number. */
export function lastOf<T extends Point>(points: readonly T[]): T | undefined {
  let last: T | undefined
  for (const point of points) {
    if (!last || (point.validFrom - last.validFrom || (point.commit ?? 0) - (last.commit ?? 0)) > 0)
      last = point
  }
  return last
}

/** The value of an erased claim. The empty string is not valid JSON, so it cannot be a real value. */
export const ERASED_VALUE = ''

/** A stored claim. Once erased, it is a blank: it keeps its position in time, and has no content. */
export interface Claim extends Point {
  /** Its sequence number among the tenant's claims. */
  seq: number
  memory: string
  /** Keyed hashes. `fact` covers the subject and key, and `topic` also covers the scope. */
  fact: string
  topic: string
  /** How many fields its scope sets. */
  depth: number
  /** `subject` and `key` are empty once the claim is erased. */
  subject: string
  key: string
  op: Op
  /** Canonical JSON. Absent on an `end` that names no member. */
  value?: string
  /** As serialised by `writeConditions`. */
  conditions: string
  priority: number
  origin: Origin
  validUntil?: Instant
  recordedAt: Instant
  /** Whether the claim counts only after a reviewer has accepted its memory. */
  held: boolean
  private: boolean
  erased: boolean
}

/** A claim as it is returned to callers. */
export const statedClaim = z.object({
  subject: z.string(),
  key: z.string(),
  op: z.enum(OPS),
  value: z.custom<Json>().optional(),
  validFrom: isoTime,
  validUntil: isoTime.optional(),
  when: condition.optional(),
  unless: condition.optional(),
  priority: z.number(),
})
export type StatedClaim = z.output<typeof statedClaim>

export function toStatedClaim(claim: Claim): StatedClaim {
  const { subject, key, op, value, validUntil, priority } = claim
  return {
    subject,
    key,
    op,
    ...(value !== undefined && { value: JSON.parse(value) }),
    validFrom: toIso(claim.validFrom),
    ...(validUntil !== undefined && { validUntil: toIso(validUntil) }),
    ...readConditions(claim.conditions),
    priority,
  }
}
