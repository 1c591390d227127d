import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Permission } from '../../../../src/model/identity.ts'
import { itemsOf } from '../../../../src/model/page.ts'
import { type PageReader, useMayChange, usePages } from '../../api/calls.ts'
import { Opener } from '../../ui/dialog.tsx'
import type { Typed } from '../../ui/fields.tsx'
import { Screen, Table } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'

interface RegisterProps<T> {
  title: string
  about: string
  /** What it means that there are none. */
  none: string
  read: PageReader<T>
  columns: Record<string, (entry: T) => ReactNode>
  /** What it takes to add or to end an entry. */
  needs: Permission
  add: [label: string, dialog: (close: () => void) => ReactNode]
  end(entry: T): ReactNode
  children?: ReactNode
}

/** A screen of rules, holds or tokens: a table of what is in force, to add to and to end. */
export function Register<T extends { id: string }>(props: RegisterProps<T>): ReactNode {
  const { title, about, none, read, columns, needs, add, end, children } = props
  const pages = usePages([title], read)
  const mayChange = useMayChange(needs)
  const [label, dialog] = add
  const actions = mayChange && (
    <Opener
      className="primary"
      label={
        <>
          <Plus /> {label}
        </>
      }
    >
      {dialog}
    </Opener>
  )
  return (
    <Screen title={title} about={about} actions={actions}>
      <div className="card">
        <Paged pages={pages} empty={<Empty title="None yet">{none}</Empty>}>
          {(rows) => (
            <Table rows={rows} keyOf={({ id }) => id} columns={columns} action={mayChange && end} />
          )}
        </Paged>
      </div>
      {children}
    </Screen>
  )
}

/** The name that was typed. One in use is refused, since the store would replace its entry. */
export async function newName(
  typed: Typed,
  list: Parameters<typeof itemsOf<{ name: string }>>[0],
): Promise<string> {
  const name = typed.raw('name').trim()
  for await (const entry of itemsOf(list))
    if (entry.name === name)
      throw new Error('Name: it is in use. Choose another, or end that one first.')
  return name
}
