import type { ReactNode } from 'react'
import { useViewpoint } from '../../api/address.ts'
import { usePages } from '../../api/calls.ts'
import { Screen, Table } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'
import { Go, Name, When } from '../../ui/text.tsx'
import { Sparkline, TrustBadge } from './trust.tsx'

export function Agents(): ReactNode {
  const { knownAt } = useViewpoint().moment
  const pages = usePages(['actors', knownAt], ({ actors }, cursor) =>
    actors.list({ cursor, knownAt }),
  )
  const empty = (
    <Empty title="No agent has written here">
      Connect one with <code>asknown connect</code>. It starts with a trust of 0.8.
    </Empty>
  )
  return (
    <Screen
      title="Agents"
      about="Trust moves with what owners find of an agent's work, never with how often it is read."
    >
      <div className="card">
        <Paged pages={pages} empty={empty}>
          {(writers) => (
            <Table
              rows={writers}
              keyOf={({ actor, user }) => JSON.stringify([actor, user])}
              columns={{
                Agent: ({ actor }) => (
                  <Go to="/agents/trust" params={{ actor }}>
                    <Name>{actor}</Name>
                  </Go>
                ),
                'For user': ({ user }) => <Name>{user ?? '–'}</Name>,
                Status: ({ status }) => <TrustBadge status={status} />,
                Trust: ({ score }) => <span className="number">{score.toFixed(2)}</span>,
                'Over time': (writer) => <Sparkline of={writer} />,
                [knownAt ? 'Writes until today' : 'Writes']: ({ writes }) =>
                  writes.toLocaleString('en'),
                'First seen': ({ firstSeen }) => <When at={firstSeen} />,
              }}
            />
          )}
        </Paged>
      </div>
    </Screen>
  )
}
