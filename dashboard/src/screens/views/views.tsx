import type { Handle, View, ViewOptions } from 'asknown'
import type { ReactNode } from 'react'
import { keyBy } from '../../../../src/model/collections.ts'
import { LIMITS } from '../../../../src/model/limits.ts'
import { isWholeTenant } from '../../../../src/model/scope.ts'
import { type Params, useParams, useViewpoint } from '../../api/address.ts'
import { usePages, useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { capitalised, memories } from '../../ui/format.ts'
import { Card, Screen } from '../../ui/layout.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Go, Name } from '../../ui/text.tsx'
import { ViewBlock } from './block.tsx'

const TOKENS = 20_000
const BUILT_IN = ['profile', 'persona', 'topics']

export function Views(): ReactNode {
  const [params] = useParams()
  const { view = 'profile', page } = params
  const { identity, may } = useSession()
  const { moment, scope } = useViewpoint()
  const options = { ...moment, tokens: TOKENS, includePrivate: identity.role === 'owner' }
  const answer = useRead(['view', view, page, params.topic, moment], (memory) =>
    viewOf(memory, params, options),
  )
  const pages = usePages(['pages'], ({ pages }, cursor) => pages.list({ cursor }))
  const isUnscoped = may('audit') && isWholeTenant({ ...scope, ...identity.scope })
  return (
    <Screen
      title="Views"
      about="Built afresh from the memories that this scope sees. Each line cites its evidence."
    >
      <nav className="tabs" aria-label="Views">
        {BUILT_IN.map((name) => (
          <Go key={name} to="/views" params={{ view: name }} isCurrent={!page && name === view}>
            {capitalised(name)}
          </Go>
        ))}
        {[...keyBy(pages.data ?? [], ({ name }) => name).keys()].map((name) => (
          <Go key={name} to="/views" params={{ page: name }} isCurrent={name === page}>
            <Name>{`Page: ${name}`}</Name>
          </Go>
        ))}
      </nav>
      {isUnscoped && <Scopes view={view} />}
      <Loaded answer={answer}>
        {({ blocks, truncated }) => {
          const filled = blocks.filter(({ lines }) => lines.length > 0)
          if (filled.length === 0)
            return (
              !isUnscoped && (
                <Empty title="Nothing to show yet">No memory in this scope feeds this view.</Empty>
              )
            )
          return (
            <>
              {filled.map((block) => (
                <ViewBlock key={block.id} block={block} />
              ))}
              {truncated && <p className="muted">This view is too long to be shown whole.</p>}
            </>
          )
        }}
      </Loaded>
    </Screen>
  )
}

function viewOf(
  memory: Handle,
  { view, page, topic }: Params,
  options: ViewOptions,
): Promise<View> {
  if (page) return memory.pages.get(page, options)
  if (view === 'persona') return memory.persona.get(options)
  return view === 'topics'
    ? memory.topics({ ...options, ...(topic && { topic, lines: LIMITS.viewLines }) })
    : memory.profile(undefined, options)
}

/** From the whole tenant a view shows only what all share, so this leads to the rest. */
function Scopes({ view }: { view: string }): ReactNode {
  const answer = useRead(['census'], (memory) => memory.census())
  return (
    <Card
      title="Whose views?"
      about="Choose a user or a project. Until then, a view has only what everyone shares."
    >
      <Loaded answer={answer}>
        {({ users, projects }) => (
          <div className="tiles">
            {Object.entries({ project: projects, user: users }).flatMap(([field, largest]) =>
              largest.map(({ name, memories: count }) => (
                <Go key={field + name} to="/views" params={{ view, [field]: name }}>
                  <Name>{name}</Name>
                  <small>
                    {field} · {memories(count)}
                  </small>
                </Go>
              )),
            )}
            {users.length + projects.length === 0 && (
              <Empty title="No memory has a user or a project" />
            )}
          </div>
        )}
      </Loaded>
    </Card>
  )
}
