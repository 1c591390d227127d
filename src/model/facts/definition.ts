import * as z from 'zod'
import { unique } from '../collections.ts'
import type { Json } from '../json.ts'
import { ORIGINS, type Origin } from '../origin.ts'
import { depthOf, type LocalScope } from '../scope.ts'
import type { Instant } from '../time.ts'
import { listOf } from '../validation.ts'

export const VALUE_TYPES = ['string', 'number', 'boolean', 'array', 'object'] as const

export const keyRules = z.strictObject({
  /** The type of the value, or of each member of a many-valued key. Default: any. */
  type: z.enum(VALUE_TYPES).optional(),
  /** The origins whose claims count without review, strongest first. Default: all, as usual. */
  origins: listOf(z.enum(ORIGINS), ORIGINS.length).optional(),
  /** Whether it has several values at once, each with its own dates. */
  many: z.boolean().default(false),
})
export type KeyOptions = z.input<typeof keyRules>
export type KeyRules = z.output<typeof keyRules>

/** The rules for a key. They apply from `recordedAt`, for everyone who sees `scope`. */
export interface Definition extends KeyRules {
  /** The id of the event that made it. */
  id: string
  seq: number
  key: string
  /** Hashed. */
  scope: LocalScope
  recordedAt: Instant
  /** Created by extraction, so any definition by an owner takes precedence. */
  implied?: true
}

/** The definition in effect at `knownAt`: the latest one of the narrowest scope. */
export function definitionAt(
  definitions: readonly Definition[],
  knownAt: Instant,
): Definition | undefined {
  return definitions
    .filter(({ recordedAt }) => recordedAt <= knownAt)
    .sort((a, b) => rankOf(a) - rankOf(b) || a.seq - b.seq)
    .at(-1)
}

function rankOf({ implied, scope }: Definition): number {
  return implied ? -1 : depthOf(scope)
}

/** Strongest first. An origin that the rules leave out comes after those that they name. */
export function originsInOrder(rules: KeyRules | undefined): Origin[] {
  return unique([...(rules?.origins ?? []), ...ORIGINS])
}

export function typeOf(value: Json): string {
  if (value === null) return 'null'
  return Array.isArray(value) ? 'array' : typeof value
}
