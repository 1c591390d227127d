import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { givesReason, revertedBy, spellCommit } from '../../model/coding/commits.ts'
import { unique } from '../../model/collections.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Entry } from '../formats/source.ts'
import { commitsIn, filesTouchedIn, type LoggedCommit } from '../git/history.ts'
import { withdrawerFor } from '../import/catalogue.ts'
import { memoriesIn } from '../import/target.ts'
import { actorIn, FILLER, importInto, type Workspace } from './workspace.ts'

/** The `ref` of a commit's memory adds its id to this. */
export const COMMITS = 'git'

/** So many of the latest commits are read at a time. */
const LATEST = '--max-count=2000'

/** A revert of a revert is followed so far. */
const LONGEST_CHAIN = 6

export interface HistoryChange {
  /** Oldest first. */
  entries: Entry[]
  /** The ids of the commits that are reverted, or are no longer in the history. */
  ended: Set<string>
}

/** What has become true or untrue in the history up to `head`, since it was read up to `before`. */
export function historySince(
  root: string,
  head: string,
  before: string | undefined,
): HistoryChange {
  const gone = before === undefined ? undefined : commitsIn(root, LATEST, `${head}..${before}`)
  const range = [LATEST, gone ? `${before}..${head}` : head]
  const fresh = commitsIn(root, ...range) ?? []
  const ended = new Set(
    fresh
      .flatMap((commit) => targetsOf(root, commit))
      .concat(gone ?? [])
      .map(({ id }) => id),
  )
  // A revert that has left the history reverts nothing.
  const restored = (gone ?? []).flatMap((commit) => targetsOf(root, commit))
  const standing = [...fresh, ...restored].filter(({ id }) => !ended.has(id))
  const told = standing.flatMap((commit) => toldBy(root, commit) ?? [])

  const touched = new Map([
    ...(told.length > 0 ? filesTouchedIn(root, ...range) : []),
    ...restored.flatMap(({ id }) => [...filesTouchedIn(root, '--max-count=1', id)]),
  ])
  const entries = told.reverse().map((commit): Entry => {
    const files = unique(touched.get(commit.id) ?? []).filter((path) =>
      existsSync(join(root, path)),
    )
    // A secret that was cut in two would not be known for one.
    const text = spellCommit({ ...commit, body: redactText(commit.body, []) }, files)
    const observedAt = new Date(Math.min(commit.at, Date.now()))
    return { at: commit.id, id: commit.id, input: { text, kind: 'event', observedAt } }
  })
  return { entries, ended }
}

/** Gives how many memories were added. */
export async function applyHistory(
  workspace: Workspace,
  { entries, ended }: HistoryChange,
): Promise<number> {
  if (ended.size > 0) {
    const filter = { ref: COMMITS, actor: actorIn(workspace) }
    const memory = workspace.as(withdrawerFor(FILLER))
    for await (const { id, ref = '', standing } of memoriesIn(memory, workspace.scope, filter))
      if (stands(standing) && ended.has(ref.slice(COMMITS.length + 1))) await memory.retract(id)
  }
  if (entries.length === 0) return 0
  return (await importInto(workspace, { label: COMMITS, holds: 'rows', origin: 'tool' }, entries))
    .stored
}

/**
 * The commit with the message that is worth keeping, if it has one. A revert says what no longer
 * holds, without the reasons that were given for that, and a revert of a revert brings those back.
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
  // A rebase or a squash leaves an id that names nothing.
  const alike =
    commitsIn(root, '--max-count=20', '--fixed-strings', `--grep=${subject}`, `${commit.id}~`) ?? []
  return alike
    .filter((one) => one.subject.replace(/ \(#\d+\)$/, '') === subject.replace(/ \(#\d+\)$/, ''))
    .slice(0, 1)
}
