import { hash } from 'node:crypto'
import type { Instant } from '../time.ts'

const EVENT_VERSION = 1

/** An event as stored in the chain. Every field is hashed. */
export interface ChainEvent {
  version: typeof EVENT_VERSION
  /** Its position in the tenant's chain, from 1. */
  seq: number
  id: string
  at: Instant
  action: string
  outcome: string
  /** The id of the actor's name. See `names.ts`. */
  actor: string
  role: string
  /** The id of the scope's name. */
  scope: string
  /** JSON text, hashed exactly as it is stored. */
  detail: string
}

export interface ChainLink extends ChainEvent {
  hash: string
}

/** A chain's length and last hash, which together commit to the whole chain. */
export interface Head {
  size: number
  hash: string
}

export function genesis(tenant: string): Head {
  return { size: 0, hash: hash('sha256', `asknown audit genesis 1\n${tenant}`, 'base64url') }
}

export function hashAfter(previous: Head, event: ChainEvent): string {
  const { version, seq, id, at, action, outcome, actor, role, scope, detail } = event
  const bytes = JSON.stringify([version, seq, id, at, action, outcome, actor, role, scope, detail])
  return hash('sha256', `${previous.hash}\n${bytes}`, 'base64url')
}

export function link(previous: Head, fields: Omit<ChainEvent, 'version' | 'seq'>): ChainLink {
  const event = { ...fields, version: EVENT_VERSION, seq: previous.size + 1 } as const
  return { ...event, hash: hashAfter(previous, event) }
}

export function headAt({ seq, hash }: ChainLink): Head {
  return { size: seq, hash }
}
