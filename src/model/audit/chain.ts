import { hash } from 'node:crypto'
import * as z from 'zod'
import type { Instant } from '../time.ts'

const EVENT_VERSION = 1

/** An event as it stands in the chain. Every field is hashed. */
export interface ChainEvent {
  version: number
  /** Its place in its tenant's chain, from 1. */
  seq: number
  id: string
  at: Instant
  action: string
  outcome: string
  /** The id of a name. */
  actor: string
  role: string
  /** The id of a name. */
  scope: string
  /** JSON text, hashed exactly as it is stored. */
  detail: string
}

export interface Link extends ChainEvent {
  hash: string
}

/** A chain's length and its last hash, which together pin all of it. */
export interface Head {
  size: number
  hash: string
}

export function genesis(tenant: string): Head {
  return { size: 0, hash: hash('sha256', `asknown audit genesis 1\n${tenant}`, 'base64url') }
}

function hashAfter(previous: Head, event: ChainEvent): string {
  const { version, seq, id, at, action, outcome, actor, role, scope, detail } = event
  const bytes = JSON.stringify([version, seq, id, at, action, outcome, actor, role, scope, detail])
  return hash('sha256', `${previous.hash}\n${bytes}`, 'base64url')
}

export function link(previous: Head, fields: Omit<ChainEvent, 'version' | 'seq'>): Link {
  const event = { ...fields, version: EVENT_VERSION, seq: previous.size + 1 }
  return { ...event, hash: hashAfter(previous, event) }
}

export function headAt({ seq, hash }: Link): Head {
  return { size: seq, hash }
}

export const FAULTS = {
  altered: 'the event was edited or moved',
  missing: 'the event was deleted or moved',
  renamed: 'the name of its actor or scope was edited',
  cut: 'the log was cut off before this event',
  behind: 'the store has seen a log that this one does not continue',
} as const
export type Fault = keyof typeof FAULTS

export const verdict = z.object({
  ok: z.boolean(),
  /** How many events the log holds. */
  size: z.number(),
  fault: z.enum(Object.keys(FAULTS) as Fault[]).optional(),
  /** The position of the first bad event, from 1. */
  at: z.number().optional(),
  /** Whether the log could also be compared with what the store last saw of it. */
  anchored: z.boolean(),
})
export type Verdict = z.output<typeof verdict>

/** What a chain is checked against. */
export interface Expectation {
  tenant: string
  /** The log's own record of where it ends. */
  head: Head
  /** The store's record of a head that the log once had. */
  anchor: Head | undefined
  /** The ids of names that do not match their commitments. */
  forgedNames: ReadonlySet<string>
}

/** Follows a chain from its genesis, and names the first event at which it is wrong. */
export async function checkChain(
  pages: AsyncIterable<readonly Link[]>,
  expected: Expectation,
): Promise<Verdict> {
  let reached = genesis(expected.tenant)
  let size = 0
  let fault: Fault | undefined
  for await (const page of pages) {
    size += page.length
    for (const event of page) {
      fault ??= faultOf(event, reached, expected)
      if (!fault) reached = headAt(event)
    }
  }
  if (reached.size < expected.head.size) fault ??= 'cut'
  if (reached.size < (expected.anchor?.size ?? 0)) fault ??= 'behind'
  const anchored = expected.anchor !== undefined
  return fault
    ? { ok: false, size, fault, at: reached.size + 1, anchored }
    : { ok: true, size, anchored }
}

function faultOf(event: Link, previous: Head, expected: Expectation): Fault | undefined {
  const { head, anchor, forgedNames } = expected
  if (event.seq !== previous.size + 1) return 'missing'
  if (event.hash !== hashAfter(previous, event)) return 'altered'
  if (event.seq > head.size || contradicts(event, head)) return 'altered'
  if (anchor && contradicts(event, anchor)) return 'behind'
  if (forgedNames.has(event.actor) || forgedNames.has(event.scope)) return 'renamed'
  return undefined
}

function contradicts(event: Link, head: Head): boolean {
  return event.seq === head.size && event.hash !== head.hash
}
