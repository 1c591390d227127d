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
}

export const QUEUE_VERDICTS: Verdict[] = [
  { label: 'Accept', key: 'a', done: 'accepted', give: ({ review }, { id }) => review.accept(id) },
  { label: 'Reject', key: 'r', done: 'rejected', give: ({ review }, { id }) => review.reject(id) },
]

export const KEEP_BOTH: Verdict = {
  label: 'Keep both',
  key: 'b',
  done: 'kept',
  give: ({ review }, { id }) => review.coexist(id),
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
    conflict: `${CLASHES[because] ?? 'They seem to clash'}. Accepting replaces the other.`,
    replace: `${askedBy} says that this has taken the place of the other.`,
    correct: `${askedBy} says that this is right, and that the other never was.`,
    withdraw: `${askedBy} asks to retract it. Accepting retracts it.`,
    void: `${askedBy} says that it was never true. Accepting retracts it.`,
    move: `${askedBy} asks that it hold in all projects.`,
  }
  return { ...item, prompt: prompts[question] }
}

export function staleCase(item: Item): Case {
  const cause = item.reason ? inWords(item.reason) : 'it is stale'
  return { ...item, prompt: `${capitalised(cause)}.`, against: [], claims: [] }
}
