import type { Handle } from '../../core/handle/handle.ts'
import { unlessRefused } from '../../model/errors.ts'
import type { Lasting } from '../../model/lasting/lasting.ts'
import { CONVERSATIONS } from '../../model/memory/refs.ts'
import { keyOf } from './following.ts'
import { originIn, type Workspace } from './workspace.ts'

export interface Instruction extends Lasting {
  /** Undefined if it was refused, as one that was erased is. */
  id: string | undefined
  /** Whether it was saved just now. */
  isNew: boolean
}

interface Conversation {
  host: string
  id: string | undefined
}

/** The actor under which a host passes on its user's own word. */
export const userVia = (host: string): string => `user via ${host}`

/**
 * Saves what a user has said should last, as their word. Each is saved once for its conversation, however often that
 * is read, so one that they have taken back does not return unless it `isTypedNow`. `at` is for a conversation of the past.
 */
export async function keepInstructions(
  workspace: Pick<Workspace, 'as' | 'bearer'>,
  { host, id: thread }: Conversation,
  said: readonly (Lasting & { at?: number | undefined })[],
  { isTypedNow = false } = {},
): Promise<Instruction[]> {
  if (said.length === 0) return []
  const memory = workspace.as(userVia(host))
  const kept: Instruction[] = []
  for (const { at, ...lasting } of said) {
    const { text, kind } = lasting
    const input = {
      ...{ text, kind, thread, importance: 4, origin: originIn(workspace, 'user') },
      ref: conversationRef({ host, id: thread }),
      observedAt: at === undefined ? undefined : new Date(Math.min(at, Date.now())),
    }
    const [first] = await memory.rememberEach([
      { ...input, idempotencyKey: thread && `said:${keyOf(thread + text)}` },
    ])
    const [result] =
      isTypedNow && first?.outcome === 'duplicate' ? await memory.rememberEach([input]) : [first]
    const isNew = result?.outcome === 'stored'
    const id = result?.outcome === 'refused' ? await idOfEarlier(memory, thread, text) : result?.id
    if (id && isNew) await unlessRefused(memory.compare(id))
    kept.push({ ...lasting, id, isNew })
  }
  return kept
}

export function conversationRef({ host, id = '' }: Conversation): string {
  return `${CONVERSATIONS}#${host}:${id}`
}

/** A hook saved it with no date, so its key is refused with one. */
async function idOfEarlier(
  memory: Handle,
  thread: string | undefined,
  text: string,
): Promise<string | undefined> {
  const { items } = await memory.list({ thread, ref: CONVERSATIONS })
  return items.find((item) => item.text === text)?.id
}
