import type { RecalledItem, RecallOptions, Signals } from 'asknown'
import type { Bundle, Handle } from 'asknown/client'
import type { ReactNode } from 'react'
import { LIMITS } from '../../../../src/model/limits.ts'
import { Analyser } from '../../../../src/model/text/analysis.ts'
import { fromBestPassage } from '../../../../src/model/text/excerpt.ts'
import { useParams } from '../../api/address.ts'
import { useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { MemoryRow } from '../../memory/row.tsx'
import { Bars } from '../../ui/bars.tsx'
import { Empty, Loaded, Notice } from '../../ui/states.tsx'

const FIRST_RESULTS = 50
export const MOST_RESULTS = LIMITS.recallItems
/** In characters. A row shows about as many. */
const SHORT = 300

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

type Search = (
  memory: Handle,
  query: string,
  options: RecallOptions,
  limit: number,
) => Promise<Bundle>

/** An owner searches all that lies within the scope. */
export function useSearch(): Search {
  const isOwner = useSession().identity.role === 'owner'
  const fixed = {
    within: isOwner,
    includePrivate: isOwner,
    tokens: LIMITS.recallTokens,
    explain: true,
  }
  return (memory, query, options, limit) => memory.recall(query, { ...options, ...fixed, limit })
}

export function Results({ query, options }: { query: string; options: RecallOptions }): ReactNode {
  const [{ all }, setParams] = useParams()
  const search = useSearch()
  const limit = all ? MOST_RESULTS : FIRST_RESULTS
  const answer = useRead(['recall', query, options, limit], (memory) =>
    search(memory, query, options, limit),
  )
  const terms = new Analyser().keywords(query)
  const passageOf = (text: string): string =>
    text.length > SHORT ? fromBestPassage(text, terms) : text
  return (
    <section className="card" aria-label="Best first">
      <Loaded answer={answer}>
        {({ items, degraded }) => (
          <>
            {degraded.length > 0 && (
              <Notice tone="warn">
                This was ranked without: {degraded.join(', ')}. <code>asknown doctor</code> says
                why.
              </Notice>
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
                  <MemoryRow memory={item} passage={passageOf(item.text)} />
                  <Ranking item={item} />
                </li>
              ))}
            </ol>
            {items.length >= limit && (
              <p className="muted">
                These are the best {limit} matches, and there may be more.{' '}
                {all && 'Add words or filters to see others.'}
              </p>
            )}
            {items.length >= limit && !all && (
              <button
                type="button"
                className="more"
                onClick={() => setParams({ all: 'yes' }, { replace: true })}
              >
                Show more
              </button>
            )}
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
