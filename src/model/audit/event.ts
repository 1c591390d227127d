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
  /** Set if it read only the new events and some of the older ones: the position at which those ended. */
  recheckedTo: z.int().optional(),
})
export type Verification = z.output<typeof verification>

/** Lazy, as a revision's is, since a hook has no time to build a schema that it seldom needs. */
export const eventDetail = z.lazy(() =>
  z.object({
    /** Set on an erasure, a change of rules and a revocation, which an older store must repeat. It comes first. */
    ledger: z.literal(true).optional(),
    /** What the host said that the handle is for. */
    purpose: z.string().optional(),
    /** The id of the token with which the call came. */
    token: z.string().optional(),
    /** For another attempt at a request, the event of the one that did the work. */
    repeats: z.string().optional(),
    /** The memories that it wrote, delivered, erased or was refused. */
    memories: z.array(z.string()).optional(),
    /** Whether the caller was given the texts of those memories, or facts that rest on them. */
    shown: z.literal(true).optional(),
    /** For a recall, how well each of its items matched, in percent of the best. They come first. */
    relevance: z.array(z.int()).optional(),
    /** For a recall, a keyed hash of the host's label. */
    label: z.string().optional(),
    /** For a recall, what it takes besides `memories` to show its bundle again. */
    layout: z
      .object({
        /** For each line of the profile, the place of its memory, or the tag of its fact. */
        profile: z.array(z.union([z.int(), z.string()])).optional(),
        /** The profile's lines were shown without their ids. */
        terse: z.literal(true).optional(),
        /** The tags of its facts. A tag tells a key from the others that the same memories claim, and is too short to name it. */
        facts: z.array(z.string()).optional(),
        /** For each item that was cut: its place, and where the excerpt starts and ends. */
        cuts: z.array(z.tuple([z.int(), z.int(), z.int()])).optional(),
        /** Each is here if it is not the event's time. */
        validAt: z.int().optional(),
        knownAt: z.int().optional(),
      })
      .optional(),
    /** For an erasure, that the quotes of the erased turns stay, unless they are listed too. */
    keptFacts: z.literal(true).optional(),
    /** For a write, each memory's commitment, or null where the memory was already there. */
    commitments: z.array(z.string().nullable()).optional(),
    /** For a write, the memory that each one replaces or corrects, or asks to. */
    replaces: z.array(z.string().nullable()).optional(),
    /** What it did to earlier memories and to writers' trust, for a store that has lost it to repeat. */
    revisions: z.array(revision).optional(),
    /** The mode of a retraction, the type of a relation, or what else was done to the memories. */
    how: z.string().optional(),
    /** For an erasure, those of its memories that had been found never to be true. */
    voided: z.array(z.string()).optional(),
    /** For an erasure, the definitions of keys that went with the scope, by their events' ids. */
    definitions: z.array(z.string()).optional(),
    /** For an erasure, the ids of the names, and of the writers' trust, that went with the scope. */
    names: z.array(z.string()).optional(),
    writers: z.array(z.string()).optional(),
    /** For an erasure, the marks that lost the name of the erased user: a memory's id and a number. */
    unsigned: z.array(z.tuple([z.string(), z.int()])).optional(),
    /** For the erasure of a scope, keyed hashes of its names, encrypted. */
    erasedScope: z.string().optional(),
    /** The id of the token that it made, and those of the tokens that it revoked. */
    issued: z.string().optional(),
    revoked: z.array(z.string()).optional(),
    /** For a rejected credential, how many requests the event stands for. */
    count: z.int().optional(),
    /** For a change of rules: the digest of the rule that it made, and the ids of those it ended. */
    rule: z.string().optional(),
    ended: z.array(z.string()).optional(),
    /** For a write, how many memories the screen quarantined. */
    quarantined: z.int().optional(),
    /** The status to which the call moved a writer. */
    trust: z.enum(TRUST_STATUSES).optional(),
    /** For a verification, what it found. */
    verified: verification.optional(),
    /** For `rememberEach`, how many inputs were refused with each code. */
    refused: z.record(z.string(), z.int()).optional(),
    /** For an erasure, whether the erased text is refused from then on. */
    block: z.boolean().optional(),
    /** For an erasure, how many earlier blocks it lifted. */
    unblocked: z.int().optional(),
    /** For a change of the signing key, the new public key. */
    signingKey: z.string().optional(),
    /** For `audit.adopt`, the last that the store saw of the log that was lost. */
    abandoned: z.object({ size: z.int(), hash: z.string() }).optional(),
    dryRun: z.boolean().optional(),
  }),
)

/** What an event says beyond who did what. It holds ids, hashes and flags, and never a text. */
export type EventDetail = z.output<typeof eventDetail>

/** A rule, encrypted with the store's key. It holds names, so the chain has only its digest. */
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

/** Only an erasure says whether it blocks. */
export function isErasure(detail: EventDetail): detail is EventDetail & { block: boolean } {
  return detail.block !== undefined
}

/** What the log does to its side tables as it takes an event. */
export interface SideEffects {
  /** It drops the names of this scope, and of those within it. */
  erasesNames?: LocalScope | undefined
  keepsRule?: RuleText | undefined
}

/** An event on its way to the log. Its names are still plain. */
export interface EventDraft extends SideEffects {
  id: string
  at: Instant
  action: string
  outcome: 'ok' | ErrorCode
  actor: string
  /** A caller who was not let in has none. */
  role: Role | 'none'
  scope: LocalScope
  detail: EventDetail
}

/** In characters of 6 bits. */
const SALT_LENGTH = 22

export function newSalt(): string {
  return nanoid(SALT_LENGTH)
}

/** Binds the log to a text without holding it. It can be checked only while the salt exists. */
export function commitment(salt: string, text: string): string {
  return createHmac('sha256', salt).update(text).digest('base64url')
}

/** A stored detail, unless it was damaged. Saying where is the job of `ChainCheck`. */
export function parseDetail(json: string): EventDetail | undefined {
  return eventDetail.safeParse(parseJson(json)).data
}

/** One detail for each event that it takes to name all the memories and revisions. */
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
      // A count is of the whole call, and so stands once.
      ...(part > 0 && { quarantined: undefined, refused: undefined }),
      voided: detail.voided && some?.filter((id) => voided.has(id)),
    }
  })
}

/** The actions whose events stand for a bundle. */
export const RECALLS = ['recall', 'recallFor']
