import type { ReactNode } from 'react'
import { usePages } from '../../api/calls.ts'
import { Card, Table } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'
import { Go, Name } from '../../ui/text.tsx'

export function Users(): ReactNode {
  const pages = usePages(['users'], (memory, cursor) => memory.users({ cursor }))
  return (
    <Card title="Users" about="All who have memories of their own, newest first.">
      <Paged pages={pages} empty={<Empty title="No memory has a user" />}>
        {(users) => (
          <Table
            rows={users}
            keyOf={({ user }) => user}
            columns={{
              User: ({ user }) => (
                <Go to="/people" params={{ person: user }}>
                  <Name>{user}</Name>
                </Go>
              ),
              Memories: ({ memories }) => memories.toLocaleString('en'),
            }}
          />
        )}
      </Paged>
    </Card>
  )
}
