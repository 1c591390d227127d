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
    /** What it is about, such as `home.city`. */
    key: label,
    /** Absent on an `end`, unless it names a member of a many-valued key. */
    value: json.optional(),
    /** Whose key it is. Default: `user:ID`, else `project:ID`, else `tenant`, by the handle's scope. */
    subject: label.optional(),
    /** An `override` needs an end, after which the value before it holds again. Default: `set`. */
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

/** A place on the valid clock. */
export interface Point {
  validFrom: Instant
  /** For an undated claim, the number of its commit, which orders those of the same instant. */
  commit?: number
}

export function precedes(a: Point, b: Point): boolean {
  if (a.validFrom !== b.validFrom) return a.validFrom < b.validFrom
  return a.commit !== undefined && b.commit !== undefined && a.commit < b.commit
}

/** A point that none of the others precedes, and that follows as many as any does. */
export function lastOf<T extends Point>(points: readonly T[]): T | undefined {
  let last: T | undefined
  for (const point of points) {
    if (!last || (point.validFrom - last.validFrom || (point.commit ?? 0) - (last.commit ?? 0)) > 0)
      last = point
  }
  return last
}

/** The value of an erased claim. No JSON is spelled so. */
export const ERASED_VALUE = ''

/** A claim as the store holds it. Once erased it keeps its place in time, and says nothing. */
export interface Claim extends Point {
  /** Its place in the order of its tenant's claims. */
  seq: number
  memory: string
  /** Keyed hashes: of its subject and key, and of those with its scope. */
  fact: string
  topic: string
  /** How many fields its scope sets. */
  depth: number
  /** Both are empty once it is erased. */
  subject: string
  key: string
  op: Op
  /** Canonical JSON. Absent on an `end` that names no member. */
  value?: string
  /** As `writeConditions` spells them. */
  conditions: string
  priority: number
  origin: Origin
  validUntil?: Instant
  recordedAt: Instant
  /** Whether it counts only once a reviewer has admitted its memory. */
  held: boolean
  private: boolean
  erased: boolean
}

/** A claim as callers get it. */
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
