import type { Provenance } from 'asknown'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { useNavigate } from 'react-router'
import { SCOPE_FIELDS } from '../../../../src/model/scope.ts'
import { stands, waits } from '../../../../src/model/standing/standing.ts'
import { scopeParams, useAddress } from '../../api/address.ts'
import { useMayChange } from '../../api/calls.ts'
import { usePreview } from '../../api/preview.ts'
import { useSession } from '../../api/session.ts'
import { InferredReach } from '../../memory/inferred.tsx'
import { MemoriesById } from '../../memory/row.tsx'
import { Action } from '../../ui/action.tsx'
import { ChangeDialog, type Closable, Opener } from '../../ui/dialog.tsx'
import { Choice, ScopeFields } from '../../ui/fields.tsx'
import { memories } from '../../ui/format.ts'
import { Loaded } from '../../ui/states.tsx'
import { CorrectDialog } from './correct.tsx'

type Props = Closable & { of: Provenance }

const ASKED = 'An owner is asked, in the review queue.'

/** What the caller can do to a memory. */
export function Changes({ of }: { of: Provenance }): ReactNode {
  const mayRevise = useMayChange('write') && of.standing !== 'retracted'
  const mayConfirm = useMayChange('review') && of.origin === 'agent' && stands(of.standing)
  const mayUnarchive =
    useMayChange('govern') && ['retention', 'decayed'].includes(of.reason?.cause ?? '')
  const mayErase = useMayChange('erase')
  const isOwner = useSession().identity.role === 'owner'
  const { project, ...wider } = of.scope
  return (
    <>
      {mayConfirm && (
        <Action
          label="Confirm"
          run={(memory) =>
            memory.confirm(of.id).then(() => 'Confirmed, to the credit of its author.')
          }
        />
      )}
      {mayUnarchive && (
        <Action
          label="Bring back"
          run={({ retention }) =>
            retention.unarchive([of.id]).then(() => 'It is out of the archive.')
          }
        />
      )}
      {mayRevise && (
        <>
          {!waits(of.standing) && (
            <Opener label="Correct">{(close) => <CorrectDialog of={of} close={close} />}</Opener>
          )}
          <Opener label="Retract">{(close) => <RetractDialog of={of} close={close} />}</Opener>
          {isOwner && (
            <Opener label="Move">{(close) => <MoveDialog of={of} close={close} />}</Opener>
          )}
          {!isOwner && project !== undefined && (
            <Action
              label="Propose for all projects"
              run={(memory) => memory.move(of.id, wider).then(() => ASKED)}
            />
          )}
        </>
      )}
      {mayErase && (
        <Opener label="Erase" className="risky">
          {(close) => <EraseDialog of={of} close={close} />}
        </Opener>
      )}
    </>
  )
}

function RetractDialog({ of, close }: Props): ReactNode {
  const isOwner = useSession().identity.role === 'owner'
  return (
    <ChangeDialog
      title="Retract this memory"
      verb="Retract"
      close={close}
      change={async (memory, typed) => {
        const { standing } = await memory.retract(of.id, { mode: typed.text('mode') })
        return standing === 'retracted' ? 'Retracted.' : `It still stands. ${ASKED}`
      }}
    >
      <p className="muted">
        No agent is given it any more. It stays in the history.
        {!isOwner && " If it is a stronger word than yours, that takes an owner's consent."}
      </p>
      <Choice
        type="radio"
        name="mode"
        value="withdraw"
        label="I no longer vouch for it"
        defaultChecked
      />
      <Choice
        type="radio"
        name="mode"
        value="void"
        label="It was never true"
        hint="What it replaced holds again, and an agent that wrote it loses trust."
      />
    </ChangeDialog>
  )
}

function MoveDialog({ of, close }: Props): ReactNode {
  // The scope that is chosen to look from does not limit where a memory can go.
  const memory = useSession().handleIn({})
  const navigate = useNavigate()
  const address = useAddress()
  return (
    <ChangeDialog
      title="Move to another scope"
      verb="Move"
      close={close}
      change={async (_, typed) => {
        const { id, outcome } = await memory.move(of.id, typed.scope())
        navigate(address(`/memories/${id}`, scopeParams({})))
        return outcome === 'moved' ? 'Moved.' : 'It is already there.'
      }}
    >
      <p className="muted">
        A caller sees it if its own scope has each field that you fill in. A retracted copy stays
        readable in the old scope, until the memory is erased.
      </p>
      <ScopeFields fields={SCOPE_FIELDS} scope={of.scope} none="Any" />
    </ChangeDialog>
  )
}

function EraseDialog({ of, close }: Props): ReactNode {
  const navigate = useNavigate()
  const address = useAddress()
  const ids = [of.id]
  const preview = usePreview(
    ['erase', ids],
    (memory) => memory.forget({ ids, dryRun: true }),
    ({ erased }) => erased,
  )
  return (
    <ChangeDialog
      title="Erase for good"
      verb={preview.data ? `Erase ${memories(preview.data.erased)}` : 'Erase'}
      isDangerous
      isBlocked={!preview.canTry}
      close={close}
      change={async (memory, typed) => {
        const block = typed.has('block')
        const { erased, remains, id } = await preview.carryOut(() => memory.forget({ ids, block }))
        // At once, or this screen would be read again.
        flushSync(() => navigate(address('/memories'), { replace: true }))
        const bytes = remains.length > 0 ? ` Bytes may remain in: ${remains.join('; ')}.` : ''
        return `Erased ${memories(erased)}.${bytes} The audit log has the proof, as event ${id}.`
      }}
    >
      <Loaded answer={preview}>
        {({ erased, derived, ids = [], ...reach }) => (
          <>
            <p>
              {derived > 0 &&
                `With it goes all that cites it or holds its words: ${memories(derived)}. `}
              This cannot be undone, and no earlier time will show it.
            </p>
            <MemoriesById ids={ids} count={erased} />
            <InferredReach of={reach} />
            <Choice label="Refuse the same text if it is saved again" name="block" defaultChecked />
          </>
        )}
      </Loaded>
    </ChangeDialog>
  )
}
