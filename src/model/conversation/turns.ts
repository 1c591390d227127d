import { echoesFrame, withoutFrames } from '../frame.ts'
import { LIMITS } from '../limits.ts'
import { foldCase } from '../text/fold.ts'
import type { PlainMessage } from './messages.ts'

const JSON_START = /^\s*[{[]\s*["{]/

export interface Said {
  /** The place of its message. */
  position: number
  by: 'user' | 'other' | 'assistant' | 'tool'
  speaker: string
  text: string
}

/**
 * The turns in some messages, without what a recall put there. A message under another name than the
 * user's is another person's. If the user has no name, that holds only where several people speak.
 */
export function turnsIn(messages: readonly PlainMessage[], user: string | undefined): Said[] {
  const people = messages.flatMap(({ role, name }) => (role === 'user' && name) || [])
  const self = user ?? (new Set(people.map(foldCase)).size === 1 ? people[0] : undefined)
  return messages.flatMap(({ role, content, name }, position): Said[] => {
    const textsOf = (type: string): string[] =>
      content.flatMap((part) => (part.type === type ? part.text : []))
    // A bundle as JSON, which is what a tool returns, has the memories outside its frame too.
    const results = textsOf('tool_result')
      .filter((text) => !echoesFrame(text) && Buffer.byteLength(text) <= LIMITS.textBytes)
      .map((text): Said => ({ position, by: 'tool', speaker: 'tool', text }))
    const words = textsOf('text').filter((text) => !(JSON_START.test(text) && echoesFrame(text)))
    const text = withoutFrames(words.join('\n\n')).trim()
    if (text === '' || role === 'system') return results
    const isOther = role === 'user' && name && foldCase(name) !== foldCase(self ?? '')
    return [
      ...results,
      { position, by: isOther ? 'other' : role, speaker: isOther ? name : role, text },
    ]
  })
}
