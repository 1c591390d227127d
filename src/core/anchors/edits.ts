import { type Drift, targetOf } from '../../model/anchors/anchor.ts'
import type { Edits } from '../../model/anchors/checkout.ts'
import type { Item } from '../../model/standing/item.ts'
import { opening } from '../../model/text/excerpt.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { byAnchor } from '../lookup/drift.ts'
import { sightingsOf } from './revalidate.ts'

/** Limited because each anchor costs several git calls. */
const MOST_ANCHORS = 30

const MOST = { commits: 3, lines: 10, tokensInLine: 50, edits: 2000 }

const NO_CODE = /^\s*(?:$|\/\/|\/?\*|#\s|--\s)/

/** Adds to the reason of each stale item the commits and the lines that have changed its anchors. */
export async function withEdits<T extends Item>(
  { checkout, runtime }: Call,
  tables: Tables,
  items: readonly T[],
): Promise<T[]> {
  const redact = (text: string): string => runtime.redact(text, tables.state.secretPatterns)
  const explained: T[] = []
  let left = MOST_ANCHORS
  for (const item of items) {
    const { id, reason } = item
    if (!checkout || !reason?.anchors) {
      explained.push(item)
      continue
    }
    const seen = byAnchor(checkout, await sightingsOf(tables, id))
    const anchors: Drift[] = []
    for (const drift of reason.anchors) {
      const last = seen.get(drift.anchor)?.at(-1)
      const now = last && {
        ...targetOf(drift.anchor),
        ...(drift.movedTo && { path: drift.movedTo }),
      }
      const edits =
        last && now && !last.type && left-- > 0 && (await checkout.editsSince(last, now))
      anchors.push(edits ? { ...drift, ...(await inBrief(edits, drift, redact)) } : drift)
    }
    explained.push({ ...item, reason: { ...reason, anchors } })
  }
  return explained
}

async function inBrief(
  { commits, before, after }: Edits,
  { change }: Drift,
  redact: (text: string) => string,
): Promise<Pick<Drift, 'commits' | 'lines'>> {
  const short = (line: string): string => opening(line, MOST.tokensInLine)
  const isText = change === 'changed' && !`${before}${after}`.includes('\0')
  // Redact before diffing, because a single line of a private key is not recognisable as a secret.
  const lines = isText ? await changedLines(redact(before), redact(after)) : []
  const more = lines.length - MOST.lines
  return {
    commits: commits
      .slice(0, MOST.commits)
      .map(({ id, subject }) => ({ id, subject: short(redact(subject)) })),
    lines: [
      ...lines.slice(0, MOST.lines).map(short),
      ...(more > 0 ? [`… and ${more} more lines`] : []),
    ],
  }
}

/** Comments, blank lines and indentation are left out, unless nothing else has changed. */
async function changedLines(before: string, after: string): Promise<string[]> {
  const { diffLines } = await import('diff')
  const linesOf = (ignoreWhitespace: boolean): string[] =>
    (diffLines(`${before}\n`, `${after}\n`, { ignoreWhitespace, maxEditLength: MOST.edits }) ?? [])
      .filter(({ added, removed }) => added || removed)
      .flatMap(({ added, value }) =>
        value
          .trimEnd()
          .split('\n')
          .map((line) => `${added ? '+' : '-'} ${line}`),
      )
  const code = linesOf(true).filter((line) => !NO_CODE.test(line.slice(2)))
  return code.length > 0 ? code : linesOf(false)
}
