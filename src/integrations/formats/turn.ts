import { withoutFrames } from '../../model/prompt/frame-marks.ts'
import type { Instant } from '../../model/time.ts'
import { Fields } from './fields.ts'
import type { UncheckedInput } from './source.ts'

export type Speaker = 'user' | 'assistant'

/** Any other role is a tool's or the host's. */
export function speakerOf(role: string | undefined): Speaker | undefined {
  if (role === 'user' || role === 'human') return 'user'
  return role === 'assistant' ? role : undefined
}

/** The texts among content blocks, without thinking, tool calls, tool results and images. */
export function textsOf(blocks: readonly unknown[]): string[] {
  return blocks.flatMap((block) => {
    if (typeof block === 'string') return block
    const fields = new Fields(block)
    const type = fields.word('type') ?? fields.word('content_type')
    return ((type === 'text' || type === 'audio_transcription') && fields.text('text')) || []
  })
}

interface Message {
  speaker: Speaker
  texts: readonly string[]
  thread: string | undefined
  time: Instant | undefined
  title?: string
}

/** Converts a message to a memory. Undefined if it contains nothing but recalled memories. */
export function turnOf({
  speaker,
  texts,
  thread,
  time,
  title,
}: Message): UncheckedInput | undefined {
  const said = texts.map((text) => withoutFrames(text).trim()).filter(Boolean)
  if (said.length === 0) return undefined
  return {
    text: said.join('\n\n'),
    kind: 'turn',
    origin: speaker === 'user' ? 'user' : 'agent',
    speaker,
    thread,
    observedAt: time === undefined ? undefined : new Date(time),
    metadata: title === undefined ? undefined : { title },
  }
}
