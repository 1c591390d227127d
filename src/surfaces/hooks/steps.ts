import untildify from 'untildify'
import { outsidePauses } from '../../integrations/machine/pauses.ts'
import { OpenCodeStore } from '../../integrations/transcripts/opencode.ts'
import { readTranscript, type Transcript } from '../../integrations/transcripts/transcript.ts'
import { isSaid, type Step } from '../../model/coding/step.ts'
import type { HookContext } from './context.ts'
import type { HookEvent } from './event.ts'

interface Steps {
  /** `all` is every step of the conversation while memory was on. `unread` is the part that no hook has processed. */
  all: Step[]
  unread: Step[]
  /** Moves the bookmark past the unread steps. */
  move(): void
}

/** The conversation's steps at the end of a turn, from the transcript and the event. */
export function stepsOf(context: HookContext): Steps {
  const { event, bookmark, conversation } = context
  const { steps, bytes } = transcriptOf(context)
  const from = bookmark.bytesRead ?? 0
  const fresh = steps.filter(({ offset = from }) => offset >= from)
  const { steps: unread, endsPaused } = outsidePauses(fresh, bookmark)
  const earlier = outsidePauses(steps.slice(0, steps.length - fresh.length), {
    wasOff: bookmark.wasOff,
  }).steps

  // The event's text normally belongs to the transcript's last turn. But a Stop with no new messages
  // ends a separate turn, as with a host whose transcript is not read.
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
