import { unique } from '../collections.ts'
import { LIMITS } from '../limits.ts'
import { frame } from '../prompt/frame.ts'
import { estimateTokens } from '../text/tokens.ts'
import { toBlockEntry, toLineEntry } from './entries.ts'
import { type Content, digestOf, type Line, type View } from './view.ts'

export type Layout = Pick<
  View,
  'title' | 'digest' | 'templateVersion' | 'blocks' | 'cites' | 'text' | 'tokens' | 'truncated'
>

/** The tokens that the line breaks around an entry cost. */
const GAP = 2

const isForPrompt = ({ label }: Line): boolean => label !== 'proposed'

/** Fits a view into a token budget. The blocks take lines round-robin, so that no block crowds out another. */
export function layOut({ blocks, ...content }: Content, budget: number): Layout {
  const kept = blocks.map((): Line[] => [])
  const closed = new Set<number>()
  let left = budget - estimateTokens(frame([]))
  for (let place = 0, lines = 0; closed.size < blocks.length; place++) {
    for (const [at, { title, lines: all }] of blocks.entries()) {
      const line = all[place]
      if (closed.has(at)) continue
      const heading = place === 0 ? estimateTokens(toBlockEntry(title, [])) + GAP : 0
      const cost = line && isForPrompt(line) ? heading + estimateTokens(toLineEntry(line)) + GAP : 0
      if (!line || cost > Math.max(left, 0) || lines === LIMITS.viewLines) {
        closed.add(at)
        continue
      }
      left -= cost
      lines++
      kept[at]?.push(line)
    }
  }

  const fitted = blocks.map((block, at) => ({
    ...block,
    digest: digestOf(block),
    lines: kept[at] ?? [],
  }))
  const entries = fitted.flatMap(({ title, lines }) =>
    lines.some(isForPrompt) ? toBlockEntry(title, lines.filter(isForPrompt)) : [],
  )
  const text = entries.length > 0 ? frame(entries) : ''
  return {
    ...content,
    digest: digestOf([content, fitted.map(({ digest }) => digest)]),
    blocks: fitted,
    cites: unique(kept.flat().flatMap(({ cites, dissent = [] }) => [...cites, ...dissent])),
    text,
    tokens: estimateTokens(text),
    truncated: blocks.some(({ lines }, at) => lines.length > (kept[at]?.length ?? 0)),
  }
}
