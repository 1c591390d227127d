import type { Item, Relative } from 'asknown'
import type { Handle } from 'asknown/client'
import type { ReactNode } from 'react'
import { useViewpoint, type Viewpoint } from '../api/address.ts'
import { useRead } from '../api/calls.ts'
import { memories as counted, scopeInWords } from '../ui/format.ts'
import { Loaded } from '../ui/states.tsx'
import { Badge, Go, Name, Text, When } from '../ui/text.tsx'
import { StandingBadge } from './standing.tsx'

export type Shown = Relative & Partial<Item>

export function Byline({ memory }: { memory: Shown }): ReactNode {
  const { standing, kind, actor, origin, scope, observedAt, tags = [] } = memory
  return (
    <div className="byline">
      <StandingBadge standing={standing} />
      {memory.private && <Badge>private</Badge>}
      <span>{kind}</span>
      <span>
        <Name>{actor}</Name> ({origin})
      </span>
      {scope && <span>{scopeInWords(scope)}</span>}
      <When at={observedAt} />
      {tags.map((tag) => (
        <Name key={tag}>{`#${tag}`}</Name>
      ))}
    </div>
  )
}

/** `passage` is shown in place of the text's opening. */
export function MemoryRow({
  memory,
  passage = memory.text,
}: {
  memory: Shown
  passage?: string
}): ReactNode {
  return (
    <div className="memory">
      <Go to={`/memories/${memory.id}`}>
        {passage ? <Text clipped>{passage}</Text> : <em>Only a reviewer may read this one.</em>}
      </Go>
      <Byline memory={memory} />
    </div>
  )
}

export function MemoryList({ memories }: { memories: readonly Shown[] }): ReactNode {
  return (
    <ul className="rows">
      {memories.map((memory) => (
        <li key={memory.id}>
          <MemoryRow memory={memory} />
        </li>
      ))}
    </ul>
  )
}

/** The memories with these ids. `count` is how many there are in all, if the ids are only some. */
export function MemoriesById({ ids, count = 0 }: { ids: string[]; count?: number }): ReactNode {
  const { moment } = useViewpoint()
  const answer = useRead(['by id', ids, moment], (memory) => listAt(memory, ids, moment))
  return (
    <Loaded answer={answer}>
      {(items) => (
        <>
          <MemoryList memories={items} />
          {count > items.length && (
            <p className="muted">And {counted(count - items.length)} that cannot be listed here.</p>
          )}
        </>
      )}
    </Loaded>
  )
}

/** A claim can start before its memory does. That memory is then shown as it stands today. */
async function listAt(memory: Handle, ids: string[], moment: Viewpoint['moment']): Promise<Item[]> {
  const { items } = await memory.list({ ids, ...moment })
  const later = ids.filter((id) => !items.some((item) => item.id === id))
  if (later.length === 0 || moment.validAt === undefined) return items
  return [...(await memory.list({ ids: later, knownAt: moment.knownAt })).items, ...items]
}
