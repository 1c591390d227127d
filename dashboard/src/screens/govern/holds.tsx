import type { LegalHold } from 'asknown'
import type { ReactNode } from 'react'
import { AskedAction } from '../../ui/action.tsx'
import { ChangeDialog, type Closable } from '../../ui/dialog.tsx'
import { Field } from '../../ui/fields.tsx'
import { isolated } from '../../ui/format.ts'
import { Text, When } from '../../ui/text.tsx'
import {
  CoverageFields,
  coverageOf,
  coveredCell,
  expiryCell,
  nameCell,
  reachInWords,
} from './coverage.tsx'
import { newName, Register } from './register.tsx'

export function Holds(): ReactNode {
  return (
    <Register<LegalHold>
      title="Holds"
      about="Nothing that a legal hold covers can be erased, by anyone or by any rule."
      none="Place one when memories must be kept, as for a dispute."
      read={({ holds }, cursor) => holds.list({ cursor, counted: true })}
      columns={{
        Name: nameCell,
        Covers: coveredCell,
        Reason: ({ reason = '' }) => <Text>{reason}</Text>,
        Placed: ({ createdAt }) => <When at={createdAt} />,
        Ends: expiryCell,
      }}
      needs="govern"
      add={['Place a hold', (close) => <PlaceDialog close={close} />]}
      end={({ id, name }) => (
        <AskedAction
          label="Release"
          question={`Release ${isolated(name)}`}
          run={({ holds }) => holds.release(id).then(() => 'Hold released.')}
        >
          What it covers can be erased again, also by the next run of the retention rules.
        </AskedAction>
      )}
    />
  )
}

function PlaceDialog({ close }: Closable): ReactNode {
  return (
    <ChangeDialog
      title="Place a hold"
      verb="Place"
      close={close}
      change={async ({ holds }, typed) => {
        const terms = { reason: typed.text('reason'), expiresAt: typed.text('expiresAt') }
        const hold = await holds.place(await newName(typed, holds.list), {
          ...coverageOf(typed),
          ...terms,
        })
        return `Hold placed. ${reachInWords(hold)}`
      }}
    >
      <div className="fields">
        <Field label="Name" name="name" required />
        <Field label="Ends" name="expiresAt" type="date" />
      </div>
      <Field label="Reason" name="reason" />
      <CoverageFields />
    </ChangeDialog>
  )
}
