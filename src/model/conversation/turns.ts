import { foldCase } from '../text/fold.ts'
import type { PlainMessage } from './messages.ts'

export interface SpokenTurn {
  /** The place of its message. */
  position: number
  by: 'user' | 'other' | 'assistant' | 'tool'
  speaker: string
  text: string
}

/**
 * The turns in some storable messages. A message under another name than the
 * user's is another person's. If the user has no name, that holds only where several people speak.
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
