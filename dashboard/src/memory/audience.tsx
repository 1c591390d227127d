import type { Exposure } from 'asknown'
import type { ReactNode } from 'react'
import type { Pages } from '../api/calls.ts'
import { counted, scopeInWords } from '../ui/format.ts'
import { Table } from '../ui/layout.tsx'
import { Empty, Paged } from '../ui/states.tsx'
import { Name, When } from '../ui/text.tsx'

/** Who was shown some memories, by the audit log. */
export function Audience({ pages }: { pages: Pages<Exposure> }): ReactNode {
  return (
    <Paged pages={pages} empty={<Empty title="Nobody yet" />}>
      {(readers) => (
        <Table
          rows={readers}
          keyOf={({ actor, role, scope, first }) => JSON.stringify([actor, role, scope, first])}
          columns={{
            Caller: ({ actor, role }) => (
              <>
                <Name>{actor ?? 'Erased'}</Name> <span className="muted">{role}</span>
              </>
            ),
            From: ({ scope }) => (scope ? scopeInWords(scope, 'no scope') : 'Erased'),
            Shown: ({ times }) => counted(times, 'time'),
            Last: ({ last }) => <When at={last} exact />,
          }}
        />
      )}
    </Paged>
  )
}
