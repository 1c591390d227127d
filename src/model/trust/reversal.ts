import {
  isPlainRetraction,
  isVoiding,
  type Mark,
  type NewMark,
  natureOf,
} from '../standing/marks.ts'
import type { Instant } from '../time.ts'

/** What an actor has done since a time, as far as the undoing reaches. */
export interface Deeds {
  actor: string
  since: Instant
  /** Its memories, and those that cite them. */
  memories: ReadonlySet<string>
  /** Those that it made or lifted, and all others at either end of those marks and memories. */
  marks: readonly Mark[]
  /** The numbers of the marks for which it can be held to account. */
  inReach: ReadonlySet<number>
}

/** The changes after which the store is as if the actor had done nothing. History is kept. */
export interface Reversal {
  lifted: Mark[]
  /** Marks that it had lifted, made anew. */
  revived: NewMark[]
  voided: string[]
  /** The memories that it had replaced, retracted or archived. */
  restored: string[]
}

export function planReversal(deeds: Deeds, now: Instant): Reversal {
  const { actor, since, memories, marks, inReach } = deeds
  const isOwn = (mark: Mark): boolean =>
    inReach.has(mark.seq) && mark.actor === actor && mark.at >= since
  const granted = new Set(marks.filter((mark) => isOwn(mark) && isGranted(mark)).map(asGranted))
  const isUndone = (mark: Mark): boolean =>
    isOwn(mark) ||
    (natureOf(mark) !== 'link' && memories.has(mark.other ?? '')) ||
    granted.has(deed(mark, mark.at))
  const isDoomed = (mark: Mark): boolean => memories.has(mark.memory)

  const lifted = marks.filter((mark) => !mark.lifted && isUndone(mark) && !staysOn(mark, isDoomed))
  const gone = new Set(lifted.map(({ seq }) => seq))
  const standing = marks.filter((mark) => !mark.lifted && !gone.has(mark.seq))
  const there = new Set(standing.map((mark) => deed(mark)))
  const revived = marks.filter((mark) => {
    const wasEnded =
      mark.lifted?.actor === actor && mark.lifted.at >= since && inReach.has(mark.seq)
    if (!wasEnded || isUndone(mark) || isDoomed(mark) || there.has(deed(mark))) return false
    return there.add(deed(mark))
  })
  const isVoid = new Set(standing.filter(isVoiding).map(({ memory }) => memory))
  const changes = lifted.filter((mark) => natureOf(mark) === 'change' && !isDoomed(mark))
  return {
    lifted,
    revived: revived.map(({ seq: _seq, lifted: _lifted, ...mark }) => ({ ...mark, at: now })),
    voided: [...memories].filter((id) => !isVoid.has(id)),
    restored: [...new Set(changes.map(({ memory }) => memory))],
  }
}

/** What voids a memory that is to be void can stay. */
function staysOn(mark: Mark, isDoomed: (mark: Mark) => boolean): boolean {
  return isDoomed(mark) && isVoiding(mark)
}

/** A retraction that it asked for is its doing, though the mark is the reviewer's. */
function isGranted(mark: Mark): boolean {
  return isPlainRetraction(mark) && mark.lifted?.outcome === 'accepted'
}

function asGranted(proposal: Mark): string {
  return deed({ ...proposal, question: undefined }, proposal.lifted?.at)
}

/** Equal for marks that do the same thing. */
function deed({ type, memory, other, question }: Mark, at?: Instant): string {
  return [type, memory, other, question?.reason, at].join()
}
