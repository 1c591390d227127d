import { opening } from '../text/excerpt.ts'

export interface CommitMessage {
  id: string
  subject: string
  body: string
}

const TRAILER =
  /^(?:[A-Z][\w]*(?:-\w+)+|Refs?|Fixes|Closes|Resolves|Link|Cc): .*$|^\W*Generated with .*$|^\(cherry picked from .*$|^This reverts commit \w+[.,]?/gim

const REASON =
  /\b(?:because|since|so (?:that|we|it|the)|to (?:avoid|prevent|keep|match|stop|work around)|otherwise|due to|in order to|work-?around|root cause|caused|instead of|as it|must|do not|don['’]t|never)\b/i

/** A body with this many words of prose is assumed to explain its commit, in any language. */
const FEWEST_WORDS = 12
const FEWEST_WITH_REASON = 6

const ROUTINE =
  /^(?:(?:chore|build)(?:\(.*?\))?: )?(?:bump|release|merge|update dependenc(?:y|ies))\b|^(?:fixup|squash|amend)!/i

/** In tokens. */
const LONGEST_BODY = 450
const MOST_FILES = 8

export function proseOf({ body }: CommitMessage): string {
  return body
    .replace(TRAILER, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
}

/** Whether the commit message says why, and not only what. A list of changes does not count. */
export function givesReason(commit: CommitMessage): boolean {
  const prose = proseOf(commit)
  const all = `${commit.subject} ${prose}`
  if (ROUTINE.test(commit.subject) && !REASON.test(commit.subject)) return false
  if (REASON.test(all) && wordsIn(all) >= FEWEST_WITH_REASON) return true
  return wordsIn(prose.replace(/^\s*[-*+] .*/gm, '')) >= FEWEST_WORDS
}

/** The commits that this commit says it reverts: their ids, and the subject in a "Revert ..." title. */
export function revertedBy({ subject, body }: CommitMessage): {
  ids: string[]
  subject: string | undefined
} {
  const ids = [...body.matchAll(/^(?:this )?reverts?(?: commit)? ([\da-f]{7,64})\b/gim)].map(
    ([, id = '']) => id,
  )
  return { ids, subject: /^revert:? "?(.+?)"?(?: \(#\d+\))?$/i.exec(subject)?.[1] }
}

/** Formats a commit as a memory. Its files are mentioned, not anchored, so that it is shown for them and never stale. */
export function spellCommit(commit: CommitMessage, files: readonly string[]): string {
  const named = files
    .slice(0, MOST_FILES)
    .map((path) => (path.includes(' ') ? `\`${path}\`` : path))
  const changed = named.length > 0 ? ` changed ${named.join(', ')}` : ''
  // Unwrap the body's hard-wrapped lines, since a prompt adds a quote prefix to each line.
  const prose = proseOf(commit).replace(/(?<=\S)\n(?=[^\s\d*+-])/g, ' ')
  return [
    commit.subject,
    opening(prose, LONGEST_BODY),
    `(Commit ${commit.id.slice(0, 10)}${changed})`,
  ]
    .filter(Boolean)
    .join('\n')
}

function wordsIn(text: string): number {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}]+/gu)?.length ?? 0
}
