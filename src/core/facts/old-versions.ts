import { chunks, groupBy, keyBy, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { oldVersionsAmong, VERSIONS_KEPT, type Version } from '../../model/facts/old-versions.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { CommitHook } from '../gate/commit-hook.ts'
import { withInherited } from '../lookup/inheritance.ts'

/** Old versions are looked for once per this many claims, on the topics of those claims. */
const CLAIMS_A_LOOK = 32

const CLAIMS_A_READ = 500

/**
 * Notes which claims a later claim has permanently superseded, so that a read of the present can skip them. Otherwise
 * every read of a fact would be linear in its history. Reads of the past, and histories of corrections, stay linear.
 */
export const OLD_VERSION_NOTES: CommitHook = {
  async conclude(tables) {
    const { lastClaim } = tables.state
    const before = Math.max(0, lastClaim - tables.claims.journal.length)
    const after = before - (before % CLAIMS_A_LOOK)
    if (lastClaim - after >= CLAIMS_A_LOOK) await noteOldVersions(tables, { after })
  },
}

/** Notes old versions on the topics of the claims numbered above `after`, or on all topics. */
export async function noteOldVersions(tables: Tables, among?: { after: number }): Promise<void> {
  const { claims, oldVersions, state } = tables
  for (const topic of await oldVersions.crowdedTopics(2 * VERSIONS_KEPT, among)) {
    const versions: Version[] = []
    const all = await claims.find('topic', [topic], { withoutOldVersions: true })
    const keys = unique(all.flatMap(({ key }) => key || []))
    // If all the claims are erased, the key's definition cannot be found, so assume that it is many-valued.
    const isMember = keys.length === 0 || (await tables.definitions.makesMany(keys))
    for (const some of chunks(all, CLAIMS_A_READ))
      versions.push(...(await versionsOf(tables, some, isMember)))
    await oldVersions.note(oldVersionsAmong(versions, state.timekeeping.reading))
  }
}

async function versionsOf(
  tables: Tables,
  claims: readonly Claim[],
  isMember: boolean,
): Promise<Version[]> {
  const ids = unique(claims.map(({ memory }) => memory))
  const [outlines, own, made] = await together([
    tables.memories.outlines('id', ids),
    tables.marks.find('memory', ids),
    tables.marks.find('other', ids),
  ])
  const marks = await withInherited(tables, own, outlines)
  const byOther = groupBy(made, ({ other }) => other)
  const memories = keyBy(outlines, ({ id }) => id)
  return claims.map((claim) => ({
    claim,
    marks: [...(marks.get(claim.memory) ?? []), ...(byOther.get(claim.memory) ?? [])],
    isMember,
    isPassing: claim.validUntil !== undefined || memories.get(claim.memory)?.kind === 'event',
  }))
}
