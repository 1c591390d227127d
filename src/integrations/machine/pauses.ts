import { isSaid, type Step } from '../../model/coding/step.ts'
import { isFault } from '../../model/errors.ts'
import type { Switches } from './switches.ts'

/** Whether memory was off at time `at` (or ever, without `at`), in the hook's project or in the project of `cwd`. */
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
      // The folder's project is unknown, so assume that memory was off there.
      if (isFault(error)) return true
      throw error
    }
  }
}

/** A conversation's pause state at the start of its unread messages. A pause is a period when memory was off. */
export interface Pauses {
  wasOff: WasOff
  /** Whether the hooks have followed this transcript, and so have skipped what was said in a pause. */
  isFollowed: boolean
  /** Whether the turn before the unread messages was paused. A host may write that turn's last messages late. */
  followsPause: boolean
}

/**
 * Drops the steps from while memory was off, and the rest of each such turn. In a transcript that the
 * hooks have not followed, a message with no timestamp is dropped if memory was ever off.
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
