import { createHmac, hash } from 'node:crypto'
import { nanoid } from 'nanoid'
import * as z from 'zod'
import { unlessEmpty } from '../collections.ts'
import type { ErrorCode } from '../errors.ts'
import type { Role } from '../identity.ts'
import type { LocalScope } from '../scope.ts'
import { parseJson } from '../text/json-text.ts'
import type { Instant } from '../time.ts'
import { TRUST_STATUSES } from '../trust/score.ts'
import { revision } from './revision.ts'

/** An operation on more memories than this is recorded as several events. */
const EVENT_MEMORIES = 1000

export const verification = z.object({
  ok: z.boolean(),
  size: z.int(),
  deep: z.boolean(),
  /**
   * Set by an incremental check, which reads the new events and a slice of the older ones: the position at
   * which the next slice starts.
   */
  recheckedTo: z.int().optional(),
})
export type Verification = z.output<typeof verification>

/** Lazy, like the revision schemas, so that a hook does not spend start-up time on a schema that it seldom needs. */
export const eventDetail = z.lazy(() =>
  z.object({
    /**
     * Marks an erasure, a change of rules or a revocation, which a restored store must replay. It must be the first
     * field, since the log's `ledger` index matches on the start of the JSON.
     */
    ledger: z.literal(true).optional(),
    /** The purpose that the host gave the handle. */
    purpose: z.string().optional(),
    /** The id of the token with which the call came. */
    token: z.string().optional(),
    /** For a retried request, the id of the event of the attempt that did the work. */
    repeats: z.string().optional(),
    /** The memories that the call wrote, delivered, erased or was denied. */
    memories: z.array(z.string()).optional(),
    /** Whether the caller was given the texts of `memories`, or facts derived from them. */
    shown: z.literal(true).optional(),
    /** For a recall, each item's score in percent of the best. The items are the first entries of `memories`. */
    relevance: z.array(z.int()).optional(),
    /** For a recall, a keyed hash of the host's label. */
    label: z.string().optional(),
    /** For a recall, what is needed besides `memories` to rebuild its bundle. */
    layout: z
      .object({
        /** For each line of the profile, its memory's index in `memories`, or its fact's tag. */
        profile: z.array(z.union([z.int(), z.string()])).optional(),
        /** The profile's lines were shown without their ids. */
        terse: z.literal(true).optional(),
        /**
         * The tags of the bundle's facts. A tag is a short hash: enough to tell a key from the others that the same
         * memories claim, but too short to reveal the key.
         */
        facts: z.array(z.string()).optional(),
        /** For each truncated item: its index, and the start and end of the excerpt. */
        cuts: z.array(z.tuple([z.int(), z.int(), z.int()])).optional(),
        /** `validAt` and `knownAt` are set only if they differ from the event's time. */
        validAt: z.int().optional(),
        knownAt: z.int().optional(),
      })
      .optional(),
    /** For retention: quotes of the erased turns are kept, unless they are in `memories` too. */
    keptFacts: z.literal(true).optional(),
    /** For an erasure by subject, the quotes that stay although they cite an erased turn. */
    spared: z.array(z.string()).optional(),
    /** For a write, each memory's commitment, or null where the memory was already there. */
    commitments: z.array(z.string().nullable()).optional(),
    /** For a write, the memory that each one replaces or corrects, or asks to. */
    replaces: z.array(z.string().nullable()).optional(),
    /** The call's changes to earlier memories and to writers' trust, so that a restored store can replay them. */
    revisions: z.array(revision).optional(),
    /** The mode of a retraction, the type of a relation, or what else was done to the memories. */
    how: z.string().optional(),
    /** For an erasure, the erased memories that were void. */
    voided: z.array(z.string()).optional(),
    /** For an erasure, the key definitions that were erased with the scope, by their events' ids. */
    definitions: z.array(z.string()).optional(),
    /** For an erasure, the ids of the names and of the writers' trust records that were erased with the scope. */
    names: z.array(z.string()).optional(),
    writers: z.array(z.string()).optional(),
    /** For an erasure, the marks from which the erased user's name was removed, as memory id and mark `seq`. */
    unsigned: z.array(z.tuple([z.string(), z.int()])).optional(),
    /** For the erasure of a scope, keyed hashes of its names, encrypted. */
    erasedScope: z.string().optional(),
    /** The id of the token that the call issued, and the ids of the tokens that it revoked. */
    issued: z.string().optional(),
    revoked: z.array(z.string()).optional(),
    /** For a rejected credential, how many requests the event stands for. */
    count: z.int().optional(),
    /** For a change of rules: the digest of the new rule, and the ids of the rules that were ended. */
    rule: z.string().optional(),
    ended: z.array(z.string()).optional(),
    /** For a write, how many memories the screen quarantined. */
    quarantined: z.int().optional(),
    /** The status to which the call moved a writer. */
    trust: z.enum(TRUST_STATUSES).optional(),
    /** For a verification, its result. */
    verified: verification.optional(),
    /** For `rememberEach`, how many inputs were refused with each code. */
    refused: z.record(z.string(), z.int()).optional(),
    /** For an erasure, whether the erased text is refused from then on. */
    block: z.boolean().optional(),
    /** For an erasure, how many earlier blocks it lifted. */
    unblocked: z.int().optional(),
    /** For a change of the signing key, the new public key. */
    signingKey: z.string().optional(),
    /** For `audit.adopt`, the last head that the store saw of the lost log. */
    abandoned: z.object({ size: z.int(), hash: z.string() }).optional(),
    dryRun: z.boolean().optional(),
  }),
)

/** An event's details. They contain ids, hashes and flags, and never memory text. */
export type EventDetail = z.output<typeof eventDetail>

/** A rule, encrypted with the store's key. A rule contains names, so the chain stores only its digest. */
export interface RuleText {
  id: string
  sealed: string
}

export function digestOf({ id, sealed }: RuleText): string {
  return hash('sha256', `${id}\n${sealed}`, 'base64url')
}

/** The memories that a write stored, without those that were there already. */
export function storedBy({ memories = [], commitments = [] }: EventDetail = {}): string[] {
  return memories.filter((_, at) => commitments[at])
}

/** Only an erasure's event has the `block` field. */
export function isErasure(detail: EventDetail): detail is EventDetail & { block: boolean } {
  return detail.block !== undefined
}

/** Changes to the log's side tables that are applied when the event is appended. */
export interface SideEffects {
  /** Deletes the names of this scope and of all scopes within it. */
  erasesNames?: LocalScope | undefined
  keepsRule?: RuleText | undefined
}

/** An event that is not in the log yet. Its actor and scope are still plain text. */
export interface EventDraft extends SideEffects {
  id: string
  at: Instant
  action: string
  outcome: 'ok' | ErrorCode
  actor: string
  /** `none` for a caller who failed authentication. */
  role: Role | 'none'
  scope: LocalScope
  detail: EventDetail
}

/** In characters of 6 bits. */
const SALT_LENGTH = 22

export function newSalt(): string {
  return nanoid(SALT_LENGTH)
}

/** An HMAC that commits to a text without revealing it. It can be verified only while the salt exists. */
export function commitment(salt: string, text: string): string {
  return createHmac('sha256', salt).update(text).digest('base64url')
}

/** Undefined if the stored detail is damaged. Reporting the damage is the job of `ChainCheck`. */
export function parseDetail(json: string): EventDetail | undefined {
  return eventDetail.safeParse(parseJson(json)).data
}

/** Splits a detail that lists too many memories or revisions for one event. */
export function splitDetail(detail: EventDetail): EventDetail[] {
  const { memories, commitments, replaces, revisions } = detail
  const length = Math.ceil(Math.max(memories?.length ?? 0, revisions?.length ?? 0) / EVENT_MEMORIES)
  if (length <= 1) return [detail]
  const voided = new Set(detail.voided)
  return Array.from({ length }, (_, part) => {
    const range = [part * EVENT_MEMORIES, (part + 1) * EVENT_MEMORIES]
    const some = memories?.slice(...range)
    return {
      ...detail,
      memories: some,
      commitments: commitments?.slice(...range),
      replaces: replaces?.slice(...range),
      revisions: revisions && unlessEmpty(revisions.slice(...range)),
      // These counts cover the whole call, so only the first event has them.
      ...(part > 0 && { quarantined: undefined, refused: undefined }),
      voided: detail.voided && some?.filter((id) => voided.has(id)),
    }
  })
}

/** The actions that return a bundle. */
export const RECALLS = ['recall', 'recallFor']
