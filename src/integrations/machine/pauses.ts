import { isSaid, type Step } from '../../model/coding/step.ts'
import { isFault } from '../../model/errors.ts'
import type { Switches } from './switches.ts'

/** Whether memory was off at a time or, with no time, ever: in the hook's project, or in that of `cwd`. */
export type WasOff = (when: Pick<Step, 'at' | 'cwd'>) => boolean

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
  steps: readonly Step[],
  { wasOff, isFollowed = false, followsPause = false }: Pick<Pauses, 'wasOff'> & Partial<Pauses>,
): { steps: Step[]; endsPaused: boolean } {
  const kept: Step[] = []
  let isPaused = followsPause
  for (const step of steps) {
    const isInPause = (step.at !== undefined || !isFollowed) && wasOff(step)
    isPaused = isInPause || (isPaused && !(isSaid(step) && step.speaker === 'user'))
    if (!isPaused) kept.push(step)
  }
  return { steps: kept, endsPaused: isPaused }
}
