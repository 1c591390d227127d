import type { ActorRecord } from 'asknown/client'
import type { ReactNode } from 'react'
import { useParams, useViewpoint } from '../../api/address.ts'
import { usePages } from '../../api/calls.ts'
import { type Filter, Filters } from '../../ui/filters.tsx'
import { Card, Screen, Table } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'
import { Go, Name, When } from '../../ui/text.tsx'
import { Sparkline, TrustBadge } from './trust.tsx'

const FILTERS: Filter[] = [{ name: 'search', label: 'Agent or user', type: 'search' }]

export function Agents(): ReactNode {
  const [{ search }] = useParams()
  const { knownAt } = useViewpoint().moment
  const asked = { knownAt, search }
  const all = usePages(['actors', asked], ({ actors }, cursor) => actors.list({ ...asked, cursor }))
  const suspects = usePages(['distrusted', asked], ({ actors }, cursor) =>
    actors.list({ ...asked, cursor, distrusted: true }),
  )
  const distrusted = suspects.data?.filter(({ status }) => status !== 'trusted') ?? []
  const empty = search ? (
    <Empty title="No agent matches" />
  ) : (
    <Empty title="No agent has written here">
      Connect one with <code>asknown connect</code>. It starts with a trust of 0.8.
    </Empty>
  )
  return (
    <Screen
      title="Agents"
      about="Trust moves with what owners find of an agent's work, never with how often it is read."
    >
      <Filters filters={FILTERS} />
      {(distrusted.length > 0 || suspects.more) && (
        <Card title="On probation or blocked" about="The least trusted first.">
          <Paged
            pages={{ ...suspects, data: distrusted.toSorted((a, b) => a.score - b.score) }}
            empty={null}
          >
            {(writers) => <Writers writers={writers} />}
          </Paged>
        </Card>
      )}
      <Card title="All agents" about="Newest first.">
        <Paged pages={all} empty={empty}>
          {(writers) => <Writers writers={writers} />}
        </Paged>
      </Card>
    </Screen>
  )
}

function Writers({ writers }: { writers: ActorRecord[] }): ReactNode {
  const { knownAt } = useViewpoint().moment
  return (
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
        [knownAt ? 'Writes until today' : 'Writes']: ({ writes }) => writes.toLocaleString('en'),
        'First seen': ({ firstSeen }) => <When at={firstSeen} />,
      }}
    />
  )
}
