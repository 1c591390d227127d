import type { ReactNode } from 'react'
import { useParams } from '../../api/address.ts'
import { type Pages, usePages } from '../../api/calls.ts'
import { Screen } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'
import { Badge, Go } from '../../ui/text.tsx'
import {
  type Case,
  KEEP_BOTH,
  QUEUE_VERDICTS,
  queuedCase,
  STALE_VERDICTS,
  staleCase,
} from './cases.ts'
import { Queue } from './queue.tsx'

const PAGE = 100

const TABS = {
  pending: { label: 'Pending', verdicts: QUEUE_VERDICTS },
  conflicts: { label: 'Conflicts', verdicts: [...QUEUE_VERDICTS, KEEP_BOTH] },
  quarantined: { label: 'Quarantined', verdicts: QUEUE_VERDICTS },
  stale: { label: 'Stale', verdicts: STALE_VERDICTS },
}
type Tab = keyof typeof TABS
const NAMES = Object.keys(TABS) as Tab[]

export function Review(): ReactNode {
  const [params] = useParams()
  const tab = NAMES.find((name) => name === params.tab) ?? 'pending'
  const stale = usePages(['stale'], (memory, cursor) =>
    memory.list({ standings: ['stale'], cursor, limit: PAGE }),
  )
  const queues: Record<Tab, Pages<Case>> = {
    pending: useQueue('pending'),
    conflicts: useQueue('conflicts'),
    quarantined: useQueue('quarantined'),
    stale: { ...stale, data: stale.data?.map(staleCase) },
  }
  return (
    <Screen
      title="Review"
      about="Nothing breaks while these wait: the stronger word stands meanwhile."
    >
      <nav className="tabs" aria-label="Queues">
        {NAMES.map((name) => {
          const { data, more } = queues[name]
          return (
            <Go key={name} to="/review" params={{ tab: name }} isCurrent={name === tab}>
              {TABS[name].label} {data && <Badge>{`${data.length}${more ? '+' : ''}`}</Badge>}
            </Go>
          )
        })}
      </nav>
      <Paged
        pages={queues[tab]}
        empty={<Empty title="All clear">Nothing here waits for you.</Empty>}
      >
        {(cases) => <Queue key={tab} cases={cases} verdicts={TABS[tab].verdicts} />}
      </Paged>
    </Screen>
  )
}

function useQueue(only: Exclude<Tab, 'stale'>): Pages<Case> {
  const pages = usePages(['review', only], ({ review }, cursor) =>
    review.list({ only, cursor, limit: PAGE }),
  )
  return { ...pages, data: pages.data?.map(queuedCase) }
}
