import type { Handle, Provenance } from 'asknown'
import type { ReactNode } from 'react'
import { useParams as usePath } from 'react-router'
import { driftInWords } from '../../../../src/model/anchors/anchor.ts'
import { parseIso } from '../../../../src/model/time.ts'
import { useViewpoint, type Viewpoint } from '../../api/address.ts'
import { usePages, useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { Audience } from '../../memory/audience.tsx'
import { Claims } from '../../memory/claims.tsx'
import { Edits } from '../../memory/edits.tsx'
import { Byline } from '../../memory/row.tsx'
import { sourceInWords } from '../../memory/source.ts'
import { Because } from '../../memory/standing.tsx'
import { scopeInWords } from '../../ui/format.ts'
import { Card, Details, Screen } from '../../ui/layout.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Badge, Go, Name, Text, When } from '../../ui/text.tsx'
import { Changes } from './changes.tsx'
import { Citations } from './citations.tsx'
import { History } from './history.tsx'
import { Relations } from './relations.tsx'

export function Memory(): ReactNode {
  const { id = '' } = usePath()
  const viewpoint = useViewpoint()
  const answer = useRead(['why', id, viewpoint.moment], (memory) => storyAt(memory, id, viewpoint))
  const actions = answer.data && <Changes of={answer.data} />
  return (
    <Screen title="Memory" about={<code>{id}</code>} actions={actions}>
      <Loaded answer={answer}>{(story) => <Story of={story} />}</Loaded>
    </Screen>
  )
}

/** `why` knows only today, so at another time its standing is replaced and its history cut. */
async function storyAt(memory: Handle, id: string, viewpoint: Viewpoint): Promise<Provenance> {
  const story = await memory.why(id)
  if (viewpoint.isPresent) return story
  const then = await memory.get(id, viewpoint.moment)
  const knownAt = parseIso(viewpoint.moment.knownAt ?? '') ?? Infinity
  const history = story.history.filter(({ at }) => Date.parse(at) <= knownAt)
  return { ...story, ...then, reason: then.reason, history }
}

function Story({ of }: { of: Provenance }): ReactNode {
  const { may } = useSession()
  return (
    <div className="split">
      <div className="stack">
        <section className="card lead" aria-label="Text">
          <Text>{of.text}</Text>
          <Byline memory={of} />
          {of.reason && (
            <p>
              <Because reason={of.reason} />.
            </p>
          )}
          {of.claims.length > 0 && <Claims claims={of.claims} scope={of.scope} />}
        </section>
        <Citations of={of} />
        <Relations of={of} />
        {may('audit') && <ShownTo id={of.id} />}
      </div>
      <div className="stack">
        <Source of={of} />
        {of.anchors.length > 0 && <Anchors of={of} />}
        <History of={of} />
      </div>
    </div>
  )
}

function Source({ of }: { of: Provenance }): ReactNode {
  const named = (name: string | undefined): ReactNode => name && <Name>{name}</Name>
  const metadata = Object.keys(of.metadata).length > 0 ? JSON.stringify(of.metadata) : undefined
  return (
    <Card title="Where it comes from">
      <Details
        of={{
          Author: (
            <Go to="/memories" params={{ actor: of.actor }}>
              {named(of.actor)}
            </Go>
          ),
          Origin: of.origin,
          Speaker: named(of.speaker),
          Thread: named(of.thread),
          Source: named(sourceInWords(of)),
          'Seen by': of.private
            ? `owners only, of ${scopeInWords(of.scope, 'any scope')}`
            : scopeInWords(of.scope),
          Said: <When at={of.observedAt} exact />,
          Learned: <When at={of.recordedAt} exact />,
          'True from': <When at={of.validFrom} exact />,
          'True until': of.validUntil && <When at={of.validUntil} exact />,
          Importance: `${of.importance} of 5, ${of.temperature}`,
          Metadata: named(metadata),
        }}
      />
    </Card>
  )
}

function Anchors({ of }: { of: Provenance }): ReactNode {
  return (
    <Card title="Anchors">
      <ul className="rows">
        {of.anchors.map((anchor) => {
          const drift = of.reason?.anchors?.find((one) => one.anchor === anchor)
          return (
            <li key={anchor} title={drift && driftInWords(drift)}>
              <code>
                <Name>{anchor}</Name>
              </code>{' '}
              {drift && <Badge tone="warn">{drift.change}</Badge>}
              {drift && <Edits of={drift} />}
            </li>
          )
        })}
      </ul>
    </Card>
  )
}

function ShownTo({ id }: { id: string }): ReactNode {
  const pages = usePages(['readers', id], (memory, cursor) => memory.audit.readers(id, { cursor }))
  return (
    <Card
      title="Who was shown it"
      about="To this day, by the audit log. Your own visits count too."
    >
      <Audience pages={pages} />
    </Card>
  )
}
