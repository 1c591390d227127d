import { type AnchorTarget, type Sighting, targetOf } from '../../model/anchors/anchor.ts'
import type { Commit, Edits } from '../../model/anchors/checkout.ts'
import { codeDigestOf, contentDigestOf, textOf } from './digests.ts'
import { git, gitBytes } from './git.ts'

/** Each version is read and parsed, so only this many of the first commits after the sighting, and of the latest, are used. */
const MOST_VERSIONS = 4

interface Version {
  commit?: Commit
  bytes: Buffer | undefined
  target: AnchorTarget
}

/**
 * The store keeps no code, so the version that the memory was checked against is looked up in git. Code that an agent
 * had just written was often uncommitted then, and is found in one of the next commits.
 */
export async function editsSince(
  root: string,
  sighting: Sighting,
  today: Version,
): Promise<Edits | undefined> {
  if (sighting.commit === undefined) return undefined
  const then = { path: sighting.path, symbol: targetOf(sighting.anchor).symbol }
  const versionAt = (id: string): Version => {
    const [bytes, target] = [then, today.target]
      .map(
        (one) =>
          [
            gitBytes(root, 'cat-file', 'blob', '--end-of-options', `${id}:${one.path}`),
            one,
          ] as const,
      )
      .find(([found]) => found) ?? [undefined, then]
    return { bytes, target }
  }
  const later = commitsAfter(root, sighting.commit, [then.path, today.target.path])
  const versions = [
    versionAt(sighting.commit),
    ...later.map((commit) => ({ commit, ...versionAt(commit.id) })),
  ]

  const contents = await Promise.all(
    versions.map(({ bytes, target }) => bytes && contentDigestOf(bytes, target)),
  )
  const start = Math.max(0, contents.lastIndexOf(sighting.content))
  const since = versions.slice(start)
  const [first] = since
  const before = first?.bytes && (await textOf(first.bytes, first.target))
  if (before === undefined) return undefined
  const codes = await Promise.all(
    since.map(({ bytes, target }) => bytes && codeDigestOf(bytes, target)),
  )
  const commits = since.flatMap(
    ({ commit }, at) => (at > 0 && codes[at] !== codes[at - 1] && commit) || [],
  )
  const after = (today.bytes && (await textOf(today.bytes, today.target))) ?? ''
  return { commits: commits.reverse(), before, after }
}

/** Oldest first. */
function commitsAfter(root: string, commit: string, paths: readonly string[]): Commit[] {
  const list = [
    '--literal-pathspecs',
    'rev-list',
    '--reverse',
    '--no-commit-header',
    '--format=%H %s',
  ]
  const lines = git(root, ...list, '--end-of-options', `${commit}..HEAD`, '--', ...paths)
  const all = (lines ? lines.split('\n') : []).map((line) => {
    const [id = '', ...words] = line.split(' ')
    return { id, subject: words.join(' ') }
  })
  return all.filter((_, at) => at < MOST_VERSIONS || at >= all.length - MOST_VERSIONS)
}
