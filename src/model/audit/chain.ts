import { hash } from 'node:crypto'
import * as z from 'zod'
import type { Instant } from '../time.ts'

const EVENT_VERSION = 1

/** An event as it stands in the chain. Every field is hashed. */
export interface ChainEvent {
  version: typeof EVENT_VERSION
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
  const event = { ...fields, version: EVENT_VERSION, seq: previous.size + 1 } as const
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
  rewritten:
    'the log does not pass through the checkpoint, so this or an earlier event was changed',
  signature: 'the checkpoint was edited, or is not of this store and tenant',
  edited: 'a stored memory is not as this event wrote it',
  added: 'the store holds a memory that no event wrote, or that was erased',
  removed: 'a memory that this event wrote is gone, and no event erased it',
} as const
export type Fault = keyof typeof FAULTS

const discrepancy = z.object({
  id: z.string(),
  fault: z.enum(['edited', 'added', 'removed']),
  /** The position of the event that wrote it. */
  at: z.int().optional(),
})
export type Discrepancy = z.output<typeof discrepancy>

export const verdict = z.object({
  ok: z.boolean(),
  /** How many events the log holds. */
  size: z.int(),
  fault: z.enum(Object.keys(FAULTS) as Fault[]).optional(),
  /** The position of the first bad event, from 1. */
  at: z.int().optional(),
  /** Whether the log could also be compared with what the store last saw of it. */
  anchored: z.boolean(),
  /** For a deep check: how many memories it read, how many are wrong, and the first 100 of those. */
  memories: z
    .object({ checked: z.int(), faulty: z.int(), faults: z.array(discrepancy) })
    .optional(),
})
export type Verdict = z.output<typeof verdict>

export function describeFault({ fault = 'altered', at }: Verdict): string {
  return `The check fails${at ? ` at event ${at}` : ''} (${fault}): ${FAULTS[fault]}.`
}

/** What a chain is checked against. */
export interface Expectation {
  tenant: string
  /** The log's own record of where it ends. */
  head: Head
  /** The store's record of a head that the log once had. */
  anchor?: Head
  /** A head that the log once had, by the word of a checkpoint. */
  checkpoint?: Head
  /** The ids of names that do not match their commitments. */
  forgedNames: ReadonlySet<string>
}

/** Follows a chain from its genesis, and names the first event at which it is wrong. */
export class ChainCheck {
  readonly #expected: Expectation
  #reached: Head
  #size = 0
  #fault: Fault | undefined

  constructor(expected: Expectation) {
    this.#expected = expected
    this.#reached = genesis(expected.tenant)
  }

  add(event: Link): void {
    this.#size++
    this.#fault ??= faultOf(event, this.#reached, this.#expected)
    if (!this.#fault) this.#reached = headAt(event)
  }

  /** Notes a fault that lies in no event's fields. */
  fail(fault: Fault): void {
    this.#fault ??= fault
  }

  verdict(): Verdict {
    const { head, anchor, checkpoint } = this.#expected
    const reached = this.#reached.size
    if (reached < Math.max(head.size, checkpoint?.size ?? 0)) this.fail('cut')
    if (reached < (anchor?.size ?? 0)) this.fail('behind')
    const fault = this.#fault
    const found = { size: this.#size, anchored: anchor !== undefined }
    if (!fault) return { ok: true, ...found }
    return { ok: false, ...found, fault, ...(fault !== 'signature' && { at: reached + 1 }) }
  }
}

function faultOf(event: Link, previous: Head, expected: Expectation): Fault | undefined {
  const { head, anchor, checkpoint, forgedNames } = expected
  if (event.seq !== previous.size + 1) return 'missing'
  if (event.hash !== hashAfter(previous, event)) return 'altered'
  if (event.seq > head.size || contradicts(event, head)) return 'altered'
  if (anchor && contradicts(event, anchor)) return 'behind'
  if (checkpoint && contradicts(event, checkpoint)) return 'rewritten'
  if (forgedNames.has(event.actor) || forgedNames.has(event.scope)) return 'renamed'
  return undefined
}

function contradicts(event: Link, head: Head): boolean {
  return event.seq === head.size && event.hash !== head.hash
}
