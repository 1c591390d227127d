import { createHmac, randomBytes } from 'node:crypto'
import * as z from 'zod'
import { chunks } from '../collections.ts'
import type { ErrorCode } from '../errors.ts'
import type { Role } from '../identity.ts'
import type { LocalScope } from '../scope.ts'
import type { Instant } from '../time.ts'

/** An operation on more memories than this is recorded as several events. */
const EVENT_MEMORIES = 1000

export const eventDetail = z.object({
  /** The memories that it wrote, delivered, erased or was refused. */
  memories: z.array(z.string()).optional(),
  /** For a write, each memory's commitment, or null where the memory was already there. */
  commitments: z.array(z.string().nullable()).optional(),
  /** For a write, the memory that each one replaces or corrects, or asks to. */
  replaces: z.array(z.string().nullable()).optional(),
  /** The mode of a retraction, or the type of a relation. */
  how: z.string().optional(),
  /** For an erasure, the definitions of keys that went with the scope, by their events' ids. */
  definitions: z.array(z.string()).optional(),
  /** For `rememberEach`, how many inputs were refused with each code. */
  refused: z.record(z.string(), z.number()).optional(),
  /** For an erasure, whether the erased text is refused from then on. */
  block: z.boolean().optional(),
  /** For an erasure, how many earlier blocks it lifted. */
  unblocked: z.number().optional(),
  /** For `audit.adopt`, the last that the store saw of the log that was lost. */
  abandoned: z.object({ size: z.number(), hash: z.string() }).optional(),
  dryRun: z.boolean().optional(),
})

/** What an event says beyond who did what. It holds ids, hashes and flags, and never a text. */
export type EventDetail = z.output<typeof eventDetail>

/** An event on its way to the log. Its names are still plain. */
export interface EventDraft {
  id: string
  at: Instant
  action: string
  outcome: 'ok' | ErrorCode
  actor: string
  role: Role
  scope: LocalScope
  detail: EventDetail
  /** The log drops the names of this scope, and of those within it, as it takes the event. */
  erasesNames?: LocalScope
}

export function newSalt(): string {
  return randomBytes(16).toString('base64url')
}

/** Binds the log to a text without holding it. It can be checked only while the salt exists. */
export function commitment(salt: string, text: string): string {
  return createHmac('sha256', salt).update(text).digest('base64url')
}

/** A stored detail, unless it was damaged. Saying where is the job of `checkChain`. */
export function parseDetail(json: string): EventDetail | undefined {
  try {
    return eventDetail.parse(JSON.parse(json))
  } catch {
    return undefined
  }
}

/** One detail for each event that it takes to name all the memories. */
export function splitDetail(detail: EventDetail): EventDetail[] {
  const { memories = [], commitments, replaces } = detail
  if (memories.length <= EVENT_MEMORIES) return [detail]
  return [...chunks(memories, EVENT_MEMORIES)].map((some, part) => {
    const range = [part * EVENT_MEMORIES, (part + 1) * EVENT_MEMORIES]
    return {
      ...detail,
      memories: some,
      commitments: commitments?.slice(...range),
      replaces: replaces?.slice(...range),
    }
  })
}
