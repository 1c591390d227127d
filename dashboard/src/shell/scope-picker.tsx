import { useQuery } from '@tanstack/react-query'
import type { Census } from 'asknown'
import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import { isWholeTenant } from '../../../src/model/scope.ts'
import { scopeParams, useParams, useViewpoint } from '../api/address.ts'
import { useSession } from '../api/session.ts'
import { type Closable, Dialog, Opener } from '../ui/dialog.tsx'
import { ScopeFields } from '../ui/fields.tsx'
import { capitalised, memories, scopeInWords } from '../ui/format.ts'
import { Notice } from '../ui/states.tsx'

export function ScopePicker(): ReactNode {
  const { identity, may } = useSession()
  const { chosen } = useViewpoint()
  const [, setParams] = useParams()
  const scope = { ...chosen, ...identity.scope }
  const label = (
    <>
      <Layers />
      <span className="muted">Scope</span>
      {capitalised(scopeInWords(scope, may('audit') ? 'everything' : 'shared by all'))}
    </>
  )
  return (
    <div className="row">
      {identity.narrow.length === 0 ? (
        <span className="chip">{label}</span>
      ) : (
        <Opener label={label} className="chip">
          {(close) => <ScopeDialog close={close} />}
        </Opener>
      )}
      {!isWholeTenant(chosen) && (
        <button type="button" className="quiet" onClick={() => setParams(scopeParams({}))}>
          Clear scope
        </button>
      )}
    </div>
  )
}

/** For a screen that the chosen scope does not narrow. */
export function WholeNotice(): ReactNode {
  const { scope } = useSession().identity
  const isChosen = !isWholeTenant(useViewpoint().chosen)
  if (isWholeTenant(scope))
    return (
      isChosen && (
        <Notice>This screen shows and acts on the whole tenant, whatever scope is chosen.</Notice>
      )
    )
  return (
    <Notice>
      This screen shows and acts on all that you reach, which is {scopeInWords(scope)}. Rules and
      holds that were made from a wider scope apply too, and are not listed.
    </Notice>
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
      <p className="muted">
        Memories, facts, views, reviews and events are then those of a caller in this scope.
      </p>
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
