import type { MarkRevision, Revision } from '../../model/audit/revision.ts'
import { keyBy } from '../../model/collections.ts'
import { type Mark, natureOf } from '../../model/marks/marks.ts'
import { isWithin } from '../../model/scope.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { CommitHook } from '../gate/commit-hook.ts'
import { followingsOf } from './followings.ts'

/**
 * Adds to each event what its call did to older memories and to writers' trust, so that a store that loses the commit
 * can replay those revisions.
 */
export const REVISION_LIST: CommitHook = {
  async describe(tables, stored) {
    const revisions = await revisionsIn(tables, stored)
    return revisions.length > 0 ? { revisions } : {}
  },
}

/** Reading the transaction's journals is safe: a call that revises an older memory never shares its transaction. */
async function revisionsIn(tables: Tables, written: ReadonlySet<string>): Promise<Revision[]> {
  const isOnOlder = ({ memory }: Mark): boolean => !tables.memories.journal.has(memory)
  const marks = tables.marks.journal.filter((mark) => isOnOlder(mark) && isRevising(mark))
  const claims = tables.claims.journal.filter(({ memory, held }) => written.has(memory) && !held)
  const duplicates = new Set(
    tables.marks.journal.flatMap((one) => (one.type === 'duplicate' ? one.memory : [])),
  )
  const counting = claims.filter(({ memory }) => !duplicates.has(memory))
  const outcomes = tables.outcomes.journal.filter(
    ({ memory = '' }) => written.has(memory) || !tables.memories.journal.has(memory),
  )
  const widenings = await wideningsAmong(tables, marks)
  return [
    ...marks.map((mark) => toRevision(mark, widenings.has(mark))),
    ...(await followingsOf(tables, counting)),
    ...tables.citations.journal.map(
      ({ citing, cited, at }): Revision => ({ type: 'cut', memory: citing, other: cited, at }),
    ),
    ...outcomes.map(({ type, ...rest }): Revision => ({ type: 'outcome', outcome: type, ...rest })),
  ]
}

/** True for changes and review verdicts. Without its verdict, a replayed change's new memory would still await review. */
function isRevising(mark: Mark): boolean {
  return mark.question
    ? mark.lifted !== undefined
    : ['change', 'duplicate', 'spare'].includes(natureOf(mark))
}

async function wideningsAmong({ memories }: Tables, marks: readonly Mark[]): Promise<Set<Mark>> {
  const moves = marks.filter(({ type }) => type === 'move')
  const ends = moves.flatMap(({ memory, other = memory }) => [memory, other])
  const outlines = keyBy(await memories.outlines('id', ends), ({ id }): string | undefined => id)
  const widens = ({ memory, other }: Mark): boolean => {
    const [old, moved] = [outlines.get(memory), outlines.get(other)]
    return old !== undefined && moved !== undefined && isWithin(old.scope, moved.scope)
  }
  return new Set(moves.filter(widens))
}

function toRevision(mark: Mark, isWidening: boolean): MarkRevision {
  const { type, memory, other, origin, at, from, partial, question } = mark
  const lifted = mark.lifted && { at: mark.lifted.at, outcome: mark.lifted.outcome }
  const widens = isWidening || undefined
  return {
    type,
    memory,
    other,
    origin,
    at,
    from,
    partial,
    widens,
    reason: question?.reason,
    lifted,
  }
}
