import * as z from 'zod'
import { purpose, ROLES } from '../identity.ts'
import { memoryId } from '../ids.ts'
import { LIMITS } from '../limits.ts'
import { type LocalScope, scope } from '../scope.ts'
import { type Instant, time } from '../time.ts'
import { countUpTo, filled, identifier, prose } from '../validation.ts'
import { type Coverage, selector, someOf } from './selector.ts'

export const ACTIONS = ['read', 'write', 'review', 'erase'] as const
export type Action = (typeof ACTIONS)[number]

/** Reviewing and erasing are for owners only, and cannot be granted. */
const GRANTABLE: readonly string[] = ['read', 'write']

export const RETENTION_ACTIONS = ['erase', 'archive', 'notify'] as const
export const RETENTION_CLOCKS = ['recordedAt', 'observedAt'] as const

const LONGEST_RETENTION = 365_000

const callers = z
  .strictObject({
    actors: someOf(identifier).optional(),
    roles: someOf(z.enum(ROLES)).optional(),
    purposes: someOf(purpose).optional(),
  })
  .refine((given) => Object.values(given).some(Boolean), 'must name actors, roles or purposes')

/** A caller matches if, for every list that is given, it has one of the listed values. */
export type Callers = z.output<typeof callers>

const coverage = {
  /** The rule covers the memories within this scope. Default: the handle's scope, which can only be narrowed. */
  scope: scope.exactOptional(),
  /** Default: all of them. */
  memories: selector.default({}),
}

export const accessTerms = z
  .strictObject({
    effect: z.enum(['allow', 'deny']),
    actions: someOf(z.enum(ACTIONS)),
    /** Default: everyone, owners too. A grant needs this or `sharedWith`. */
    who: callers.optional(),
    except: callers.optional(),
    ...coverage,
    /** For a grant: callers within this scope may read the memories, even though their scope does not see them. */
    sharedWith: scope.exactOptional(),
    expiresAt: time.optional(),
  })
  .superRefine(({ effect, actions, who, sharedWith }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message })
    if (sharedWith && (effect === 'deny' || actions.some((action) => action !== 'read')))
      refuse('sharedWith', 'can be set only on a rule that allows read and no other action')
    if (effect === 'deny') return
    if (!who && !sharedWith)
      refuse('who', 'is required on a rule that allows, unless sharedWith is set')
    if (actions.some((action) => !GRANTABLE.includes(action)))
      refuse('actions', 'a rule can allow read and write; review and erase take the role owner')
  })
export type AccessOptions = z.input<typeof accessTerms>

export const retentionTerms = z.strictObject({
  /** How long a memory is kept before the action is due. */
  days: countUpTo(LONGEST_RETENTION),
  action: z.enum(RETENTION_ACTIONS),
  /** What the days count from. Default: `recordedAt`. */
  from: z.enum(RETENTION_CLOCKS).default('recordedAt'),
  /** The regulation that the rule serves, such as GDPR or HIPAA. It is only a label. */
  framework: identifier.optional(),
  /** With `erase`: the facts and statements extracted from a turn are kept, with the words that they quote. */
  keepFacts: z.boolean().optional(),
  ...coverage,
})
export type RetentionOptions = z.input<typeof retentionTerms>

export const holdTerms = z.strictObject({
  ...coverage,
  /** Only these memories. */
  ids: someOf(memoryId, LIMITS.batch).optional(),
  reason: filled(prose(LIMITS.valueBytes)).optional(),
  expiresAt: time.optional(),
})
export type HoldOptions = z.input<typeof holdTerms>

interface Common extends Coverage {
  /** The id of the event that made it. */
  id: string
  name: string
  /** The scope of the handle that created the rule. An owner of a narrower scope cannot end the rule. */
  keeper: LocalScope
  createdAt: Instant
  expiresAt?: Instant
}

type Terms<Schema extends z.ZodType> = Omit<z.output<Schema>, 'scope' | 'sharedWith'>

export interface StoredAccessRule extends Common, Terms<typeof accessTerms> {
  type: 'access'
  sharedWith?: LocalScope
}

export interface StoredRetentionRule extends Common, Terms<typeof retentionTerms> {
  type: 'retention'
}

export interface StoredHold extends Common, Terms<typeof holdTerms> {
  type: 'hold'
}

/** The memories in a person's scope, plus those in `ids`, are kept but may not be used. */
export interface Restriction extends Common {
  type: 'restriction'
  ids: string[]
  /** The `ids` that the owner confirmed to be about the person. */
  confirmed: string[]
  /** The shelves that contain the `ids`, so that a recall on other shelves need not look them up. */
  shelves: number[]
}

export type Rule = StoredAccessRule | StoredRetentionRule | StoredHold | Restriction
export type RuleOf<Type extends Rule['type']> = Extract<Rule, { type: Type }>

export function isInForce({ expiresAt = Infinity }: Rule, now: Instant): boolean {
  return now < expiresAt
}

/** For example `the legal hold "case 7"`. A restriction is named after a person, so its name is not revealed. */
export function inWords({ type, name }: Rule): string {
  if (type === 'restriction') return "a restriction at a person's request"
  return `the ${kindInWords(type)} ${JSON.stringify(name)}`
}

export function kindInWords(type: Rule['type']): string {
  return type === 'hold' ? 'legal hold' : `${type} rule`
}
