import type { ReactNode } from 'react'
import { Claims } from '../../memory/claims.tsx'
import { Edits } from '../../memory/edits.tsx'
import { MemoriesById, MemoryRow } from '../../memory/row.tsx'
import { Verbatim } from '../../ui/text.tsx'
import type { Case } from './cases.ts'

/** All that a verdict on a case should rest on. */
export function Sides({ of }: { of: Case }): ReactNode {
  const own = (
    <>
      <MemoryRow memory={of} />
      {of.claims.length > 0 && <Claims claims={of.claims} scope={of.scope ?? {}} />}
      {of.suspectText && (
        <>
          <small>The words that were caught</small>
          <Verbatim>{of.suspectText}</Verbatim>
        </>
      )}
      {of.reason?.anchors?.map((drift) => (
        <Edits key={drift.anchor} of={drift} />
      ))}
    </>
  )
  if (of.against.length === 0 && !of.dependency) return own
  return (
    <div className="sides">
      <div>
        <small>This one</small>
        {own}
      </div>
      <div>
        <small>{of.dependency ? 'It depends on' : 'The other'}</small>
        {of.dependency && <MemoriesById ids={[of.dependency]} />}
        {of.against.map((other) => (
          <MemoryRow key={other.id} memory={other} />
        ))}
      </div>
    </div>
  )
}
