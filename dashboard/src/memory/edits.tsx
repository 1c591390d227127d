import type { ReactNode } from 'react'
import { type Drift, editsInWords } from '../../../src/model/anchors/anchor.ts'
import { Verbatim } from '../ui/text.tsx'

/** The commits and the lines that have changed an anchor. */
export function Edits({ of }: { of: Drift }): ReactNode {
  const lines = editsInWords(of)
  return lines.length > 0 && <Verbatim>{lines.join('\n')}</Verbatim>
}
