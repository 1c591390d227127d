import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { givesReason, revertedBy, spellCommit } from '../../model/coding/commits.ts'
import { chunks, unique } from '../../model/collections.ts'
import type { MemoryInput } from '../../model/memory/memory-input.ts'
import { COMMITS } from '../../model/memory/refs.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { stands } from '../../model/standing/standing.ts'
import { commitsIn, filesTouchedIn, type LoggedCommit } from '../git/history.ts'
import { memoriesIn } from '../import/target.ts'
import { keyOf } from './following.ts'
import { actorIn, FILLER, originIn, type Workspace } from './workspace.ts'

/** The most commits to read, newest first. */
const LATEST = '--max-count=2000'

const AT_A_TIME = 500

/** The longest chain of reverts of reverts that is followed. */
const LONGEST_CHAIN = 6

export interface HistoryChange {
  /** Oldest first. */
  inputs: MemoryInput[]
  reverted: LoggedCommit[]
}

/** The changes in the history up to `head`, excluding the commits that are reachable from `read`. */
export function historySince(
  root: string,
  head: string,
  read: readonly string[] = [],
): HistoryChange {
  const range = [LATEST, '--ignore-missing', head, '--not', ...read]
  const fresh = commitsIn(root, ...range) ?? []
  const reverted = fresh.flatMap((commit) => targetsOf(root, commit))
  const told = fresh
    .filter(({ id }) => !reverted.some((one) => one.id === id))
    .flatMap((commit) => toldBy(root, commit) ?? [])
  const touched = told.length > 0 ? filesTouchedIn(root, ...range) : undefined
  const inputs = told.reverse().map((commit): MemoryInput => {
    const files = unique(touched?.get(commit.id) ?? []).filter((path) =>
      existsSync(join(root, path)),
    )
    return {
      // Redact before truncating, since a partial secret would not be recognised.
      text: spellCommit({ ...commit, body: redactText(commit.body, []) }, files),
      kind: 'event',
      ref: `${COMMITS}#${commit.id}`,
      observedAt: new Date(Math.min(commit.at, Date.now())),
      metadata: { message: digestOf(commit) },
      // Key by message, not by commit id, so that a rebased or amended commit is saved once and stays erased.
      idempotencyKey: `commit:${digestOf(commit)}`,
    }
  })
  return { inputs, reverted }
}

/**
 * Returns how many memories were added. A commit's memory stays after a switch of branch, since a
 * squash merge keeps its change.
 */
export async function applyHistory(
  workspace: Workspace,
  { inputs, reverted }: HistoryChange,
): Promise<number> {
  const memory = workspace.as(FILLER)
  if (reverted.length > 0) {
    const messages = new Set<unknown>(reverted.map(digestOf))
    const ids = new Set(reverted.map(({ id }) => `${COMMITS}#${id}`))
    const filter = { ref: COMMITS, actor: actorIn(workspace) }
    for await (const { id, ref = '', metadata, standing } of memoriesIn(
      memory,
      workspace.scope,
      filter,
    ))
      if (stands(standing) && (ids.has(ref) || messages.has(metadata.message)))
        await memory.retract(id)
  }
  let added = 0
  for (const some of chunks(inputs, AT_A_TIME)) {
    const results = await memory.rememberEach(
      some.map((input) => ({ ...input, origin: originIn(workspace, 'tool') })),
    )
    added += results.filter(({ outcome }) => outcome === 'stored').length
  }
  return added
}

function digestOf({ subject, body }: LoggedCommit): string {
  return keyOf(`${subject}\n${body}`)
}

/**
 * The commit with the message to save, or undefined if it gives no reason. A revert is saved as "no
 * longer holds", without the original's reasons. A revert of a revert restores those reasons.
 */
function toldBy(root: string, commit: LoggedCommit): LoggedCommit | undefined {
  const chain = [commit]
  for (
    let [next] = targetsOf(root, commit);
    next && chain.length < LONGEST_CHAIN;
    [next] = targetsOf(root, next)
  )
    chain.push(next)
  const original = chain.at(-1) ?? commit
  if (original === commit) return givesReason(commit) ? commit : undefined
  if (!givesReason(original) && !givesReason({ ...commit, subject: '' })) return undefined
  return chain.length % 2 === 0
    ? {
        ...commit,
        subject: `This was tried and then reverted, so it no longer holds: "${original.subject}"`,
      }
    : {
        ...commit,
        subject: original.subject,
        body: `${original.body}\n\nIt was reverted, and then applied again.\n\n${commit.body}`,
      }
}

function targetsOf(root: string, commit: LoggedCommit): LoggedCommit[] {
  const { ids, subject } = revertedBy(commit)
  const byId = ids.flatMap((id) => commitsIn(root, '--no-walk', id) ?? [])
  if (byId.length > 0 || subject === undefined) return byId
  // After a rebase or a squash the reverted id may not exist, so search by subject.
  const alike =
    commitsIn(root, '--max-count=20', '--fixed-strings', `--grep=${subject}`, `${commit.id}~`) ?? []
  return alike
    .filter((one) => one.subject.replace(/ \(#\d+\)$/, '') === subject.replace(/ \(#\d+\)$/, ''))
    .slice(0, 1)
}
