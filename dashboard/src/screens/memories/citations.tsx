import type { Provenance } from 'asknown'
import type { Relative } from 'asknown/client'
import type { ReactNode } from 'react'
import { useMayChange } from '../../api/calls.ts'
import { MemoriesById, MemoryRow } from '../../memory/row.tsx'
import { ChangeDialog, type Closable, Opener } from '../../ui/dialog.tsx'
import { Card } from '../../ui/layout.tsx'

const idsOf = (some: Provenance['cites'], inferred: boolean): string[] =>
  some.filter((one) => one.inferred === inferred).map(({ id }) => id)

/** What a memory cites and what cites it. Citations that the store inferred are shown apart. */
export function Citations({ of }: { of: Provenance }): ReactNode {
  const mayCut = useMayChange('review')
  const sources = of.cites.filter(({ inferred }) => inferred)
  // A moved memory cites its copy, only so that the two are erased together.
  const isMovedTo = ({ reason }: Relative, id: string): boolean =>
    reason?.cause === 'moved' && reason.memory === id
  const cites = of.cites.filter(({ id }) => !isMovedTo(of, id))
  const citedBy = of.citedBy.filter((one) => !isMovedTo(one, of.id))
  const listed = (title: string, ids: string[]): ReactNode =>
    ids.length > 0 && (
      <Card title={title}>
        <MemoriesById ids={ids} />
      </Card>
    )
  return (
    <>
      {listed('Evidence', idsOf(cites, false))}
      {sources.length > 0 && (
        <Card
          title="Inferred sources"
          about="It repeats these, which its writer had before it and did not cite."
        >
          <ul className="rows">
            {sources.map((source) => (
              <li key={source.id}>
                <MemoryRow memory={source} />
                {mayCut && (
                  <Opener label="Cut">
                    {(close) => <CutDialog copy={of.id} source={source.id} close={close} />}
                  </Opener>
                )}
              </li>
            ))}
          </ul>
        </Card>
      )}
      {listed('Derived from it', idsOf(citedBy, false))}
      {listed('Inferred copies', idsOf(citedBy, true))}
    </>
  )
}

function CutDialog({
  copy,
  source,
  close,
}: Closable & { copy: string; source: string }): ReactNode {
  return (
    <ChangeDialog
      title="Cut this citation"
      verb="Cut"
      close={close}
      change={(memory) =>
        memory.unrelate(copy, 'repeats', source).then(() => 'The citation is cut.')
      }
    >
      <p>
        This memory will then stay when that one is erased or undone, and a denial of that one will
        not cover it. It keeps its origin. A citation that is cut cannot be put back.
      </p>
    </ChangeDialog>
  )
}
