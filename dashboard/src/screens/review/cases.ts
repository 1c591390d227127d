import type { Handle, Item, ReviewItem } from 'asknown'
import { inWords } from '../../../../src/model/standing/standing.ts'
import type { Shown } from '../../memory/row.tsx'
import { capitalised } from '../../ui/format.ts'

export interface Verdict {
  label: string
  /** Its key on the keyboard. */
  key: string
  /** What follows `3 memories`, once it is given. */
  done: string
  give(memory: Handle, subject: Case): Promise<unknown>
}

/** A memory that wants a verdict. */
export interface Case extends Shown {
  /** Why it does, in a sentence. */
  prompt: string
  against: Shown[]
  claims: ReviewItem['claims']
  questionId?: string
  suspectText?: string | undefined
  /** The id of the memory whose fall has made it stale. */
  dependency?: string | undefined
}

export const QUEUE_VERDICTS: Verdict[] = [
  {
    label: 'Accept',
    key: 'a',
    done: 'accepted',
    give: ({ review }, { id, questionId }) => review.accept(id, { questionId }),
  },
  {
    label: 'Reject',
    key: 'r',
    done: 'rejected',
    give: ({ review }, { id, questionId }) => review.reject(id, { questionId }),
  },
]

export const KEEP_BOTH: Verdict = {
  label: 'Keep both',
  key: 'b',
  done: 'kept',
  give: ({ review }, { id, questionId }) => review.coexist(id, { questionId }),
}

export const STALE_VERDICTS: Verdict[] = [
  {
    label: 'Still true',
    key: 'a',
    done: 'kept as true',
    give: (memory, { id, reason }) =>
      reason?.memory ? memory.unrelate(id, 'depends_on', reason.memory) : memory.revalidate(id),
  },
  { label: 'Retract', key: 'r', done: 'retracted', give: (memory, { id }) => memory.retract(id) },
]

const CLASHES: Partial<Record<ReviewItem['because'], string>> = {
  number: 'They differ in a number or a time',
  name: 'They differ in a name',
  negation: 'One denies the other',
  change: 'One tells of a change',
  tie: 'Their claims tie',
}

export function queuedCase(item: ReviewItem): Case {
  const { question, because, askedBy = 'An agent', reason } = item
  const prompts: Record<ReviewItem['question'], string> = {
    hold: `${capitalised(reason ? inWords(reason) : 'it is held')}. Accepting lets it count.`,
    conflict: `${CLASHES[because] ?? 'They seem to clash'}. ${outcomeOfConflict(item)}`,
    replace: `${askedBy} says that this has taken the place of the other.`,
    correct: `${askedBy} says that this is right, and that the other never was.`,
    withdraw: `${askedBy} asks to retract it. Accepting retracts it.`,
    void: `${askedBy} says that it was never true. Accepting retracts it.`,
    move: `${askedBy} asks that it hold in all projects.`,
  }
  const isCaught = item.standing === 'quarantined' && reason && question !== 'hold'
  const caught = isCaught ? `It is in quarantine: ${inWords(reason)}. ` : ''
  return { ...item, prompt: caught + prompts[question] }
}

function outcomeOfConflict({ against, givesWayTo = [] }: ReviewItem): string {
  if (givesWayTo.length === 0) return 'Accepting replaces the other.'
  if (givesWayTo.length === against.length)
    return 'The other is dated later, so accepting keeps the other, and this one holds only until then.'
  return 'Accepting replaces the earlier ones, and this one holds only until the date of the later ones.'
}

export function staleCase(item: Item): Case {
  const { memory: dependency, ...reason } = item.reason ?? { cause: 'anchor_changed' as const }
  const isShown = reason.cause !== 'dependency_erased'
  const prompt = `${capitalised(inWords(reason))}.`
  return { ...item, prompt, against: [], claims: [], dependency: isShown ? dependency : undefined }
}
