import type { Handle } from '../../core/handle/handle.ts'
import { unlessRefused } from '../../model/errors.ts'
import type { Lasting } from '../../model/lasting/lasting.ts'
import { CONVERSATIONS } from '../../model/memory/refs.ts'
import { keyOf } from './following.ts'
import { originIn, type Workspace } from './workspace.ts'

export interface Instruction extends Lasting {
  /** Undefined if the instruction was refused, for example because its text was erased. */
  id: string | undefined
  /** Whether it was saved just now. */
  isNew: boolean
}

interface Conversation {
  host: string
  id: string | undefined
}

/** The actor for a user's own statements that a host relays. */
export const userVia = (host: string): string => `user via ${host}`

/**
 * Saves a user's lasting instructions, with the origin `user`. Each is saved once per conversation,
 * however often the conversation is read, so a retracted instruction returns only if `isTypedNow`.
 * `at` dates an instruction from a past conversation.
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

/** Finds the copy that a hook saved. That copy has no date, so the same idempotency key with a date is refused. */
async function idOfEarlier(
  memory: Handle,
  thread: string | undefined,
  text: string,
): Promise<string | undefined> {
  const { items } = await memory.list({ thread, ref: CONVERSATIONS })
  return items.find((item) => item.text === text)?.id
}
