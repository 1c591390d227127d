import type { Block, Line } from 'asknown'
import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { useParams } from '../../api/address.ts'
import { useMayChange } from '../../api/calls.ts'
import { factParams } from '../../memory/fact-address.ts'
import { Action } from '../../ui/action.tsx'
import { capitalised, memories } from '../../ui/format.ts'
import { Card } from '../../ui/layout.tsx'
import { Badge, Go, Text } from '../../ui/text.tsx'

export function ViewBlock({ block: { id, title, size, lines } }: { block: Block }): ReactNode {
  const [{ topic }] = useParams()
  const open = !topic && size !== undefined && size > lines.length && (
    <Go to="/views" params={{ view: 'topics', topic: id }}>
      Open this topic
    </Go>
  )
  return (
    <Card title={capitalised(title)} about={size !== undefined && memories(size)} actions={open}>
      <ul className="rows">
        {lines.map((line) => (
          <ViewLine key={line.id} line={line} />
        ))}
      </ul>
    </Card>
  )
}

function ViewLine({ line }: { line: Line }): ReactNode {
  const { id, text, label, origin, cites, dissent = [], fact } = line
  const mayJudge = useMayChange('review') && label === 'proposed'
  const about = { subject: fact?.subject }
  const links = (ids: string[], name: string, className: string): ReactNode =>
    ids.map((cited, at) => (
      <Go key={cited} to={`/memories/${cited}`} className={className} label={`${name} ${at + 1}`}>
        {at + 1}
      </Go>
    ))
  return (
    <li className="heading">
      <Text>{text}</Text>
      <div className="row">
        {label && <Badge tone="warn">{label}</Badge>}
        <span className="muted">{origin}</span>
        {links(cites, 'Evidence', 'cite')}
        {links(dissent, 'Dissent', 'cite bad')}
        {fact && (
          <Go
            to="/time"
            params={factParams({ ...fact, scope: {} })}
            className="cite"
            label="In time"
          >
            <History />
          </Go>
        )}
        {mayJudge && (
          <>
            <Action
              label="Accept"
              run={({ persona }) => persona.accept(id, about).then(() => 'Accepted.')}
            />
            <Action
              label="Reject"
              run={({ persona }) => persona.reject(id, about).then(() => 'Rejected.')}
            />
          </>
        )}
      </div>
    </li>
  )
}
