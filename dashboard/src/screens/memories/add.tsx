import type { ClaimInput } from 'asknown'
import type { Handle } from 'asknown/client'
import type { ReactNode } from 'react'
import { defaultSubject } from '../../../../src/model/facts/claim.ts'
import { opening } from '../../../../src/model/text/excerpt.ts'
import { useViewpoint } from '../../api/address.ts'
import { useSession } from '../../api/session.ts'
import { ChangeDialog, type Closable } from '../../ui/dialog.tsx'
import { Choice, Field, TimeField, type Typed } from '../../ui/fields.tsx'
import { isolated, scopeInWords } from '../../ui/format.ts'
import { ContentFields, contentOf, outcomeOf } from './write.tsx'

const TOKENS_QUOTED = 30

export function AddDialog({ close }: Closable): ReactNode {
  const { identity } = useSession()
  const scope = { ...useViewpoint().scope, ...identity.scope }
  return (
    <ChangeDialog
      title="Add a memory"
      verb="Save"
      close={close}
      change={async (memory, typed) => {
        const claim = claimOf(typed)
        const more = { private: typed.has('private'), validFrom: typed.text('validFrom') }
        const asked = { subject: claim?.subject, includePrivate: identity.role === 'owner' }
        const before = claim ? (await memory.fact(claim.key, asked)).evidence : []
        const result = await memory.remember({
          ...contentOf(typed),
          ...more,
          claims: claim ? [claim] : [],
        })
        // It is saved, whether or not this can be read.
        return outcomeOf(result) + (await endedAmong(memory, before).catch(() => ''))
      }}
    >
      <ContentFields hint={`It will be seen by: ${scopeInWords(scope)}.`} />
      <details>
        <summary>It states a fact</summary>
        <div className="fields">
          <Field
            label="Whose fact"
            name="subject"
            defaultValue={scope.user && defaultSubject(scope)}
            placeholder="user:alice"
          />
          <Field label="Key" name="key" placeholder="home.city" />
          <Field label="Value" name="value" placeholder="Lyon" />
          <TimeField label="True from" name="validFrom" />
        </div>
        <p className="muted">
          It takes the place of an earlier value of the same person or thing, under the same key.
        </p>
      </details>
      {identity.role === 'owner' && (
        <Choice label="Private" name="private" hint="Then only owners see it, and no agent." />
      )}
    </ChangeDialog>
  )
}

function claimOf(typed: Typed): ClaimInput | undefined {
  const [subject, key, value] = ['subject', 'key', 'value'].map((name) => typed.text(name))
  if (!key && !value) return undefined
  if (!key || !value) throw new Error('A fact needs both a key and a value.')
  if (!subject) throw new Error('Say whose fact it is, such as user:alice or project:shop.')
  return { subject, key, value }
}

/** Says which of these memories are superseded by now. */
async function endedAmong(memory: Handle, ids: string[]): Promise<string> {
  const [first, ...others] =
    ids.length > 0 ? (await memory.list({ ids, standings: ['superseded'] })).items : []
  if (!first) return ''
  const more = others.length > 0 ? `, and of ${others.length} more` : ''
  return ` It takes the place of "${isolated(opening(first.text, TOKENS_QUOTED))}"${more}.`
}
