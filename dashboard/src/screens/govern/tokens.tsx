import type { Role, TokenRecord } from 'asknown'
import { type ReactNode, useState } from 'react'
import { ROLES } from '../../../../src/model/identity.ts'
import type { ScopeField } from '../../../../src/model/scope.ts'
import { useViewpoint } from '../../api/address.ts'
import { useSession } from '../../api/session.ts'
import { Action, AskedAction } from '../../ui/action.tsx'
import { ChangeDialog, type Closable } from '../../ui/dialog.tsx'
import { Choice, Field, ScopeFields, Select } from '../../ui/fields.tsx'
import { capitalised, isolated, scopeInWords } from '../../ui/format.ts'
import { Card } from '../../ui/layout.tsx'
import { When } from '../../ui/text.tsx'
import { expiryCell, fieldsFor, nameCell } from './coverage.tsx'
import { Register } from './register.tsx'

const FIELDS = ['user', 'project'] as const

export function Tokens(): ReactNode {
  const { identity } = useSession()
  const [secret, setSecret] = useState<string>()
  return (
    <Register<TokenRecord>
      title="Tokens"
      about="Who can reach this store through a server. Only a hash of each is kept."
      none="Make one for each person and application that is to use asknown serve."
      read={({ tokens }, cursor) => tokens.list({ cursor })}
      columns={{
        Actor: ({ actor }) => nameCell({ name: actor }),
        Role: ({ role }) => role,
        Scope: ({ scope, narrow }) =>
          capitalised(scopeInWords(scope, 'the tenant')) +
          (narrow.length > 0 ? `; may set ${narrow.join(', ')}` : ''),
        Id: ({ id }) => <code>{id}</code>,
        Made: ({ createdAt }) => <When at={createdAt} />,
        Ends: expiryCell,
      }}
      needs="administer"
      add={['Make a token', (close) => <MakeDialog close={close} onMade={setSecret} />]}
      end={({ id, actor }) => (
        <AskedAction
          label="Revoke"
          question={`Revoke the token of ${isolated(actor)}`}
          run={({ tokens }) => tokens.revoke(id).then(() => 'Token revoked.')}
        >
          No server takes it from then on. This cannot be undone.
          {actor === identity.actor &&
            ' It is one of your own, and may be the one that signed you in.'}
        </AskedAction>
      )}
    >
      {secret && (
        <Card
          title="The new token"
          about="Copy it now. It is not shown again."
          actions={<Action label="Copy" run={() => copy(secret)} />}
        >
          <Field
            key={secret}
            label="Token"
            value={secret}
            readOnly
            ref={(input) => input?.focus()}
            onFocus={({ target }) => target.select()}
          />
        </Card>
      )}
    </Register>
  )
}

async function copy(token: string): Promise<string> {
  // A page that is not served over TLS has no clipboard.
  if (!window.isSecureContext)
    throw new Error('This page may not use the clipboard. Copy the token from its field.')
  await navigator.clipboard.writeText(token)
  return 'Token copied.'
}

function MakeDialog({ close, onMade }: Closable & { onMade(secret: string): void }): ReactNode {
  const { chosen } = useViewpoint()
  return (
    <ChangeDialog
      title="Make a token"
      verb="Make"
      close={close}
      change={async ({ tokens }, typed) => {
        const { token } = await tokens.create({
          actor: typed.raw('actor').trim(),
          role: typed.raw('role') as Role,
          scope: typed.scope(),
          narrow: typed.list<ScopeField>('narrow'),
          expiresAt: typed.text('expiresAt'),
        })
        onMade(token)
        return 'Token made.'
      }}
    >
      <div className="fields">
        <Field label="Actor" name="actor" required />
        <Select label="Role" name="role" options={ROLES} defaultValue="agent" />
        <Field label="Ends" name="expiresAt" type="date" />
      </div>
      <ScopeFields fields={fieldsFor(chosen)} scope={chosen} none="None" />
      {FIELDS.map((field) => (
        <Choice
          key={field}
          label={`A request may choose its ${field}`}
          name="narrow"
          value={field}
        />
      ))}
    </ChangeDialog>
  )
}
