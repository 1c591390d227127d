import { randomUUID } from 'node:crypto'
import type { AgentInputItem } from '@openai/agents'
import { LIMITS } from '../../../model/limits.ts'
import type { MemoryInput } from '../../../model/memory/memory-input.ts'
import { echoesFrame, withoutFrames } from '../../../model/prompt/frame-marks.ts'
import type { Item } from '../../../model/standing/item.ts'

// The SDK needs each item back as it was given, so beside its turn it is kept as a copy in JSON.

export const COPIES = { ref: 'openai-agents', standings: ['superseded' as const] }

/** A copy is over before it is stored, so that `recall` gives the turn and never its copy. */
const EXPIRED = { validFrom: new Date(0), validUntil: new Date(1) }

const WAS_RECALLED = 'The reply of memory is not kept. Ask again if you need it.'

export interface ItemSources {
  /** The turn that was captured from the item. */
  turn?: string | undefined
  /** The turns that it is erased with. */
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

/** The item, or if that is too large its words without its images and files, or nothing. */
export function fitted(item: AgentInputItem): AgentInputItem | undefined {
  const content = 'content' in item && Array.isArray(item.content) ? item.content : []
  const words = content.filter((part) => 'text' in part)
  const choices = words.length > 0 ? [item, { ...item, content: words } as AgentInputItem] : [item]
  return choices.find((one) => Buffer.byteLength(textOf(one)) <= LIMITS.textBytes)
}

/** No two are alike, so that an erased "yes" does not block that of every other conversation. */
function textOf(item: AgentInputItem): string {
  // What was recalled must not outlive its erasure here.
  const unframed = (text: string): string => ('role' in item ? withoutFrames(text) : WAS_RECALLED)
  return JSON.stringify({ copy: randomUUID(), item }, (_, value: unknown) =>
    typeof value === 'string' && echoesFrame(value) ? unframed(value) : value,
  )
}
