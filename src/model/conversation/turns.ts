import { foldCase } from '../text/fold.ts'
import type { PlainMessage } from './messages.ts'

export interface SpokenTurn {
  /** The index of its message. */
  position: number
  by: 'user' | 'other' | 'assistant' | 'tool'
  speaker: string
  text: string
}

/**
 * The turns in some storable messages. A user message whose name is not the user's is from another person. If `user` is
 * undefined, that applies only when the messages have several names.
 */
export function turnsIn(messages: readonly PlainMessage[], user: string | undefined): SpokenTurn[] {
  const people = messages.flatMap(({ role, name }) => (role === 'user' && name) || [])
  const self = user ?? (new Set(people.map(foldCase)).size === 1 ? people[0] : undefined)
  return messages.flatMap(({ role, content, name }, position) =>
    content.flatMap(({ type, text }): SpokenTurn | [] => {
      if (type === 'tool_result') return { position, by: 'tool', speaker: 'tool', text }
      if (role === 'system') return []
      const isOther = role === 'user' && name && foldCase(name) !== foldCase(self ?? '')
      return { position, by: isOther ? 'other' : role, speaker: isOther ? name : role, text }
    }),
  )
}
