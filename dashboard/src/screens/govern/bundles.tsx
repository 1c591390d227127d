import type { ReactNode } from 'react'
import { useParams } from '../../api/address.ts'
import { usePages } from '../../api/calls.ts'
import { Filters } from '../../ui/filters.tsx'
import { memories, scopeInWords } from '../../ui/format.ts'
import { Card } from '../../ui/layout.tsx'
import { Empty, Notice, Paged } from '../../ui/states.tsx'
import { Name, Verbatim, When } from '../../ui/text.tsx'

export function Bundles(): ReactNode {
  const [{ bundle }] = useParams()
  return (
    <Card
      title="What a model was given"
      about="Find a recall by the label that it was given, such as a ticket's number."
    >
      <Filters filters={[{ name: 'bundle', label: 'Ticket or bundle id', none: 'ticket-4711' }]} />
      {bundle && <Found name={bundle} />}
    </Card>
  )
}

function Found({ name }: { name: string }): ReactNode {
  const pages = usePages(['bundles', name], ({ audit }, cursor) => audit.bundles(name, { cursor }))
  return (
    <Paged pages={pages} empty={<Empty title="No recall in this scope has that label or id" />}>
      {(bundles) =>
        bundles.map(({ id, at, actor, scope, text, missing }) => (
          <div key={id} className="stack">
            <div className="byline">
              <When at={at} exact />
              <Name>{actor ?? 'Erased'}</Name>
              <span>{scope ? scopeInWords(scope, 'no scope') : 'Erased'}</span>
            </div>
            <Verbatim>{text || 'Nothing'}</Verbatim>
            {missing.length > 0 && (
              <Notice tone="warn">
                It also had {memories(missing.length)} since erased, or kept from you by a rule.
              </Notice>
            )}
          </div>
        ))
      }
    </Paged>
  )
}
