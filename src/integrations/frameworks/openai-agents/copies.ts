import { randomUUID } from 'node:crypto'
import type { AgentInputItem } from '@openai/agents'
import { LIMITS } from '../../../model/limits.ts'
import type { MemoryInput } from '../../../model/memory/memory-input.ts'
import { echoesFrame, withoutFrames } from '../../../model/prompt/frame-marks.ts'
import type { Item } from '../../../model/standing/item.ts'

// The SDK needs each item back unchanged, so a JSON copy is stored alongside the captured turn.

export const COPIES = { ref: 'openai-agents', standings: ['superseded' as const] }

/** A copy is stored as already expired, so that `recall` returns the turn and never its copy. */
const EXPIRED = { validFrom: new Date(0), validUntil: new Date(1) }

const WAS_RECALLED = 'The reply of memory is not kept. Ask again if you need it.'

export interface ItemSources {
  /** The turn that was captured from the item. */
  turn?: string | undefined
  /** The turns whose erasure also erases the copy. */
  cites: string[]
}

export function toCopy(
  item: AgentInputItem,
  thread: string,
  { turn, cites }: ItemSources,
): MemoryInput {
  const origin = 'role' in item ? 'agent' : 'external'
  const metadata: Record<string, string> = turn === undefined ? {} : { turn }
  const text = textOf(item)
  return { ...EXPIRED, text, kind: 'event', origin, thread, ref: COPIES.ref, metadata, cites }
}

export function itemIn({ text }: Item): AgentInputItem {
  return JSON.parse(text).item
}

export function turnOf({ metadata: { turn } }: Item): string | undefined {
  return typeof turn === 'string' ? turn : undefined
}

/** The item if it fits in a memory, or else the item without its images and files. Undefined if neither fits. */
export function fitted(item: AgentInputItem): AgentInputItem | undefined {
  const content = 'content' in item && Array.isArray(item.content) ? item.content : []
  const words = content.filter((part) => 'text' in part)
  const choices = words.length > 0 ? [item, { ...item, content: words } as AgentInputItem] : [item]
  return choices.find((one) => Buffer.byteLength(textOf(one)) <= LIMITS.textBytes)
}

/** A random id makes each copy unique, so that erasing one "yes" does not block "yes" in every other conversation. */
function textOf(item: AgentInputItem): string {
  // Strip recalled memories, or their text would survive here after they are erased.
  const unframed = (text: string): string => ('role' in item ? withoutFrames(text) : WAS_RECALLED)
  return JSON.stringify({ copy: randomUUID(), item }, (_, value: unknown) =>
    typeof value === 'string' && echoesFrame(value) ? unframed(value) : value,
  )
}
