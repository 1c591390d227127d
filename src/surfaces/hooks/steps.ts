import untildify from 'untildify'
import { outsidePauses } from '../../integrations/machine/pauses.ts'
import { OpenCodeStore } from '../../integrations/transcripts/opencode.ts'
import { readTranscript, type Transcript } from '../../integrations/transcripts/transcript.ts'
import { isSaid, type Step } from '../../model/coding/step.ts'
import type { HookContext } from './context.ts'
import type { HookEvent } from './event.ts'

interface Steps {
  /** All that has happened in the conversation while memory was on, and what is new of that. */
  all: Step[]
  unread: Step[]
  /** Notes that it has been read. */
  move(): void
}

/** What the transcript and the event tell, at the end of a turn. */
export function stepsOf(context: HookContext): Steps {
  const { event, bookmark, conversation } = context
  const { steps, bytes } = transcriptOf(context)
  const from = bookmark.bytesRead ?? 0
  const fresh = steps.filter(({ offset = from }) => offset >= from)
  const { steps: unread, endsPaused } = outsidePauses(fresh, bookmark)
  const earlier = outsidePauses(steps.slice(0, steps.length - fresh.length), {
    wasOff: bookmark.wasOff,
  }).steps

  // The event's words belong to the transcript's last turn. A Stop with no new messages ends a turn
  // of its own, as it does for a host whose transcript is not read.
  const isOwnTurn = event.hook_event_name === 'Stop' && !fresh.some(isSaid)
  const { prompt, last_assistant_message: last } =
    isOwnTurn || !endsPaused ? event : ({} as Partial<HookEvent>)
  const told: Step[] = [
    ...(prompt && steps.length === 0 ? [{ speaker: 'user' as const, text: prompt }] : []),
    ...(last && last.trim() !== unread.findLast(isSaid)?.text
      ? [{ speaker: 'assistant' as const, text: last }]
      : []),
  ]
  const edited = { edited: conversation.noted('edited') }
  return {
    all: [edited, ...earlier, ...unread, ...told],
    unread: [...unread, ...told],
    move: () => bookmark.moveTo(bytes, { endsPaused }),
  }
}

function transcriptOf({ event, client }: HookContext): Transcript {
  if (event.transcript_path) return readTranscript(untildify(event.transcript_path))
  if (client.identity.actor !== 'opencode' || !event.session_id) return { steps: [], bytes: 0 }
  const store = new OpenCodeStore()
  try {
    return { steps: store.stepsOf(event.session_id), bytes: 0 }
  } finally {
    store.close()
  }
}
