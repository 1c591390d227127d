import type { RecalledItem, RecallOptions, Signals } from 'asknown'
import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { MemoryRow } from '../../memory/row.tsx'
import { Bars } from '../../ui/bars.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'

const ROOM = { limit: 50, tokens: 20_000 }

const PARTS: Record<keyof Signals['parts'], string> = {
  words: 'Shared words',
  meaning: 'Close meaning',
  neighbours: 'Nearby turns',
  thread: 'Its thread',
  period: 'Its date',
}

const FACTORS: Record<keyof Signals['factors'], string> = {
  speaker: 'the query names its speaker',
  period: 'it is of the period asked about',
  dated: 'it tells when',
  substance: 'how much it says',
  importance: 'its importance',
  standing: 'its standing',
  relations: 'it is related to another match',
  repeat: 'it repeats a better match',
  reranker: "the reranker's judgement",
  learning: 'earlier feedback',
}

export function Results({ query, options }: { query: string; options: RecallOptions }): ReactNode {
  const isOwner = useSession().identity.role === 'owner'
  const reach = { within: isOwner, includePrivate: isOwner }
  const answer = useRead(['recall', query, options], (memory) =>
    memory.recall(query, { ...options, ...ROOM, ...reach, explain: true }),
  )
  return (
    <section className="card" aria-label="Best first">
      <Loaded answer={answer}>
        {({ items, degraded }) => (
          <>
            {degraded.length > 0 && (
              <div className="notice warn">
                <TriangleAlert />
                <p>
                  This was ranked without: {degraded.join(', ')}. <code>asknown doctor</code> says
                  why.
                </p>
              </div>
            )}
            {items.length === 0 && (
              <Empty title="Nothing matches">
                A search finds only what an agent could be given. For what is pending, quarantined,
                superseded or retracted, clear the search and filter by standing.
              </Empty>
            )}
            <ol className="rows">
              {items.map((item) => (
                <li key={item.id}>
                  <MemoryRow memory={item} />
                  <Ranking item={item} />
                </li>
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </section>
  )
}

function Ranking({ item: { score, signals, broughtBy } }: { item: RecalledItem }): ReactNode {
  if (broughtBy || !signals) return <p className="muted">A better match depends on it.</p>
  const bars = entriesOf(signals.parts).map(([name, value]) => ({ name: PARTS[name], value }))
  return (
    <details className="ranking">
      <summary>Why it scores {score.toFixed(2)}</summary>
      <Bars bars={bars} digits={2} />
      {entriesOf(signals.factors).map(([name, factor]) => (
        <p key={name}>
          <span className="number">× {factor.toFixed(2)}</span> {FACTORS[name]}
        </p>
      ))}
    </details>
  )
}

function entriesOf<Name extends string>(numbers: Partial<Record<Name, number>>): [Name, number][] {
  return Object.entries(numbers) as [Name, number][]
}
