import type { ClaimRevision, MarkRevision, Revision } from '../../../model/audit/revision.ts'
import { keyBy, unique } from '../../../model/collections.ts'
import type { Claim } from '../../../model/facts/claim.ts'
import { type Mark, natureOf } from '../../../model/standing/marks.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'

/**
 * What a commit has done to the standing of memories other than those that it has `written`. Its
 * event lists that, so that a store which loses the commit does not bring them back into use.
 */
export async function revisionsIn(
  tables: Tables,
  written: ReadonlySet<string>,
): Promise<Revision[]> {
  const marks = tables.marks.journal.filter((mark) => !written.has(mark.memory) && isRevising(mark))
  const claims = tables.claims.journal.filter(({ memory, held }) => written.has(memory) && !held)
  const repeats = new Set(
    tables.marks.journal.flatMap((one) => (one.type === 'repeat' ? one.memory : [])),
  )
  const counting = claims.filter(({ memory }) => !repeats.has(memory))
  return [...marks.map(toRevision), ...(await followings(tables, counting, written))]
}

/** A change, or a verdict: without that, the memory that an accepted change puts forward would still wait. */
function isRevising(mark: Mark): boolean {
  return mark.question ? mark.lifted !== undefined : ['change', 'repeat'].includes(natureOf(mark))
}

function toRevision({ type, memory, other, origin, at, from, ...mark }: Mark): MarkRevision {
  const lifted = mark.lifted && { at: mark.lifted.at, outcome: mark.lifted.outcome }
  const { partial, question } = mark
  return { type, memory, other, origin, at, from, partial, reason: question?.reason, lifted }
}

/**
 * The log holds no key or value, so a claim is placed by the first one of its timeline. If a store has
 * any claim that it could follow, it has that one.
 */
async function followings(
  { claims }: Tables,
  made: readonly Claim[],
  written: ReadonlySet<string>,
): Promise<ClaimRevision[]> {
  const revisions: ClaimRevision[] = []
  for (const byValue of [false, true]) {
    const own = made.filter(({ op, value }) => byValue === (op === 'end' && value !== undefined))
    const lineOf = ({ topic, conditions, value }: Claim): string =>
      JSON.stringify([topic, conditions, byValue && value])
    const topics = unique(own.map(({ topic }) => topic))
    const firsts = keyBy(await claims.firstOfEach(topics, { byValue }), lineOf)
    for (const claim of own) {
      const first = firsts.get(lineOf(claim))
      if (!first || written.has(first.memory)) continue
      const { op, origin, commit } = claim
      revisions.push({
        ...{ type: 'follow', memory: first.memory, claim: first.seq, other: claim.memory },
        ...{ op, ofMember: byValue || undefined, origin, commit },
        ...{ at: claim.recordedAt, from: claim.validFrom, until: claim.validUntil },
      })
    }
  }
  return revisions
}
