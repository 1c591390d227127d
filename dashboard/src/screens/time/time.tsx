import type { Handle, UsedKey } from 'asknown'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { keyBy } from '../../../../src/model/collections.ts'
import { buildScope, scopeKey } from '../../../../src/model/scope.ts'
import { useParams, useViewpoint } from '../../api/address.ts'
import { usePages, useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { type FactAddress, factIn, factParams } from '../../memory/fact-address.ts'
import { MemoriesById } from '../../memory/row.tsx'
import { type Filter, Filters } from '../../ui/filters.tsx'
import { scopeInWords, timeOf } from '../../ui/format.ts'
import { Card, Screen } from '../../ui/layout.tsx'
import { Empty, Loaded, Paged } from '../../ui/states.tsx'
import { Go, Name } from '../../ui/text.tsx'
import { answerInWords } from './answer.ts'
import { ContextFields, contextIn } from './context.tsx'
import { TimeMap } from './map.tsx'

const idOf = ({ subject, key, scope }: FactAddress): string =>
  JSON.stringify([subject, key, scopeKey(scope)])

const FILTERS: Filter[] = [{ name: 'search', label: 'Find a fact', type: 'search' }]

export function Time(): ReactNode {
  const [params, setParams] = useParams()
  const { search } = params
  const pages = usePages(['keys', search], (memory, cursor) =>
    memory.keys.used({ search, cursor, limit: 200 }),
  )
  const chosen = factIn(params)
  // The newest fact opens by default. Tomorrow that is another, so the address must name it.
  const first = chosen ? undefined : pages.data?.[0]
  const open = useEffectEvent((fact: FactAddress) => setParams(factParams(fact), { replace: true }))
  useEffect(() => first && open(first), [first])

  const empty = (
    <Empty title="No facts yet">
      A fact comes from memories that make a claim, such as <code>home.city</code> is Lyon. Add a
      memory that states one, or capture a conversation.
    </Empty>
  )
  return (
    <Screen
      title="Facts in time"
      about="A fact has two clocks: when it was true, and when that was known."
    >
      <div className={chosen ? 'split narrow' : 'stack'}>
        {chosen && <FactInTime key={idOf(chosen)} fact={chosen} />}
        <div className="stack">
          {(chosen || search) && <Filters filters={FILTERS} />}
          <Paged
            pages={pages}
            empty={search ? <Empty title="No fact matches" /> : !chosen && empty}
          >
            {(keys) => <Keys keys={keys} chosen={chosen} />}
          </Paged>
        </div>
      </div>
    </Screen>
  )
}

function Keys({ keys, chosen }: { keys: UsedKey[]; chosen: FactAddress | undefined }): ReactNode {
  const [{ search }] = useParams()
  return (
    <nav className="card picks" aria-label="Facts">
      {[...keyBy(keys, idOf)].map(([id, fact]) => (
        <Go
          key={id}
          to="/time"
          params={{ ...factParams(fact), search }}
          isCurrent={id === (chosen && idOf(chosen))}
        >
          <Name>{fact.key}</Name>
          <small>
            <Name>{fact.subject}</Name>
          </small>
        </Go>
      ))}
    </nav>
  )
}

function FactInTime({ fact }: { fact: FactAddress }): ReactNode {
  const { identity, handleIn } = useSession()
  const { moment, scope: chosen } = useViewpoint()
  const scope = buildScope((field) =>
    identity.narrow.includes(field) ? (chosen[field] ?? fact.scope[field]) : undefined,
  )
  const memory: Handle = handleIn(scope)
  const options = { subject: fact.subject, includePrivate: identity.role === 'owner' }
  const beliefs = useRead(['beliefs', idOf(fact)], () => memory.beliefs(fact.key, options))
  const context = contextIn(useParams()[0])
  const answer = useRead(['fact', idOf(fact), moment, context], () =>
    memory.fact(fact.key, { ...options, ...moment, context }),
  )
  const about = (
    <>
      Of <Name>{fact.subject ?? 'this scope'}</Name>, as seen by{' '}
      {scopeInWords({ ...scope, ...identity.scope })}
      {beliefs.data?.truncated && '. Only its latest changes are drawn.'}
    </>
  )
  const reading = (
    <output className="reading">
      <small>
        True at {timeOf(moment.validAt ?? 'present')}, as known at{' '}
        {timeOf(moment.knownAt ?? 'present')}
      </small>
      <Name>{answer.data ? answerInWords(answer.data) : '…'}</Name>
    </output>
  )
  return (
    <div className="stack">
      <Card title={fact.key} about={about} actions={reading}>
        <ContextFields names={[...Object.keys(context), ...(answer.data?.missing ?? [])]} />
        <Loaded answer={beliefs}>
          {(found) =>
            found.items.length > 0 ? (
              <TimeMap beliefs={found.items} />
            ) : (
              <Empty title="No claim on this key has counted">It may be waiting for review.</Empty>
            )
          }
        </Loaded>
      </Card>
      <Card title="Evidence">
        <Loaded answer={answer}>
          {({ evidence, dissent }) => (
            <>
              {evidence.length > 0 ? (
                <MemoriesById ids={evidence} />
              ) : (
                <Empty title="None at these times" />
              )}
              {dissent.length > 0 && (
                <>
                  <h3>Weaker claims that disagree</h3>
                  <MemoriesById ids={dissent} />
                </>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </div>
  )
}
