import type { Switches } from '../../integrations/machine/switches.ts'
import { isFault } from '../../model/errors.ts'
import type { Said } from '../../model/text/durable.ts'
import type { Instant } from '../../model/time.ts'

/** A message of a transcript, with when and where it was said if the transcript has that. */
export interface Message extends Said {
  at: Instant | undefined
  cwd: string | undefined
}

/** Whether memory was off at a time or, with no time, ever: in the hook's project, or in that of `cwd`. */
export type WasOff = (when: Partial<Pick<Message, 'at' | 'cwd'>>) => boolean

export function wasOffFor(
  switches: Switches,
  project: string | undefined,
  projectAt: (folder: string) => string | undefined,
): WasOff {
  const wasOffIn = switches.history()
  if (!wasOffIn) return () => false
  const projects = new Map<string, string | undefined>()
  return ({ at, cwd }) => {
    if (wasOffIn(project, at)) return true
    if (cwd === undefined) return false
    try {
      if (!projects.has(cwd)) projects.set(cwd, projectAt(cwd))
      return wasOffIn(projects.get(cwd), at)
    } catch (error) {
      // The project of that folder is unknown, so it may be one that is off.
      if (isFault(error)) return true
      throw error
    }
  }
}

/** What is known of the pauses of a conversation, where its unread messages begin. */
export interface Pauses {
  wasOff: WasOff
  /** Whether the hooks have followed this transcript, and so have skipped what was said in a pause. */
  isFollowed: boolean
  /** Whether the turn before them was paused. A host may write its last messages late. */
  followsPause: boolean
}

/**
 * Leaves out what was said while memory was off, and the rest of each such turn. A message with no
 * time, in a transcript that the hooks have not followed, may be from any pause.
 */
export function outsidePauses(
  messages: readonly Message[],
  { wasOff, isFollowed, followsPause }: Pauses,
): { said: Said[]; endsPaused: boolean } {
  const said: Said[] = []
  let isPaused = followsPause
  for (const message of messages) {
    const isInPause = (message.at !== undefined || !isFollowed) && wasOff(message)
    isPaused = isInPause || (isPaused && message.speaker !== 'user')
    if (!isPaused) said.push(message)
  }
  return { said, endsPaused: isPaused }
}
