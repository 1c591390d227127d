import type { Provenance } from 'asknown/client'
import type { ReactNode } from 'react'
import { Because, MemoryId, StandingBadge } from '../../memory/standing.tsx'
import { Card } from '../../ui/layout.tsx'
import { Name, When } from '../../ui/text.tsx'

const BEGINNINGS = { move: 'Moved here from', correct: 'Recorded as the correction of' }

export function History({
  of: { history, predecessor, recordedAt },
}: {
  of: Provenance
}): ReactNode {
  return (
    <Card title="History">
      <ol className="history">
        {history.toReversed().map(({ at, standing, ...reason }) => {
          const from = reason.cause === 'recorded' && at === recordedAt ? predecessor : undefined
          const actor = from?.how === 'move' ? from.actor : reason.actor
          return (
            <li key={`${at} ${reason.cause}`}>
              <div className="byline">
                <StandingBadge standing={standing} />
                <When at={at} exact />
                {actor && <Name>{actor}</Name>}
              </div>
              {from ? (
                <>
                  {BEGINNINGS[from.how]} <MemoryId id={from.id} />, which has the history since{' '}
                  <When at={from.recordedAt} exact />
                </>
              ) : (
                <Because reason={reason} />
              )}
            </li>
          )
        })}
      </ol>
    </Card>
  )
}
