import { useQuery } from '@tanstack/react-query'
import type { Census } from 'asknown'
import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { scopeParams, useParams, useViewpoint } from '../api/address.ts'
import { useSession } from '../api/session.ts'
import { type Closable, Dialog, Opener } from '../ui/dialog.tsx'
import { ScopeFields } from '../ui/fields.tsx'
import { capitalised, memories, scopeInWords } from '../ui/format.ts'

export function ScopePicker(): ReactNode {
  const { identity, may } = useSession()
  const scope = { ...useViewpoint().scope, ...identity.scope }
  const label = (
    <>
      <Layers />
      <span className="muted">Scope</span>
      {capitalised(scopeInWords(scope, may('audit') ? 'everything' : 'shared by all'))}
    </>
  )
  if (identity.narrow.length === 0) return <span className="chip">{label}</span>
  return (
    <Opener label={label} className="chip">
      {(close) => <ScopeDialog close={close} />}
    </Opener>
  )
}

function ScopeDialog({ close }: Closable): ReactNode {
  const { identity, may, handleIn } = useSession()
  const [, setParams] = useParams()
  const { data } = useQuery({
    queryKey: ['scopes'],
    queryFn: () => handleIn({}).census(),
    enabled: may('audit'),
  })
  return (
    <Dialog
      title="Choose a scope"
      verb="Apply"
      close={close}
      onSubmit={(typed) => {
        setParams(scopeParams(typed.scope()))
        close()
      }}
    >
      <p className="muted">Every screen then reads, and writes, as a caller in this scope.</p>
      <ScopeFields fields={identity.narrow} scope={useViewpoint().scope} none="Any" />
      <Suggestions id="known-users" names={data?.users} />
      <Suggestions id="known-projects" names={data?.projects} />
    </Dialog>
  )
}

function Suggestions({ id, names = [] }: { id: string; names?: Census['users'] }): ReactNode {
  return (
    <datalist id={id}>
      {names.map(({ name, memories: count }) => (
        <option key={name} value={name} label={memories(count)} />
      ))}
    </datalist>
  )
}
