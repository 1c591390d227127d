import type { ClaimInput, Json, Provenance, StatedClaim } from 'asknown'
import type { ReactNode } from 'react'
import { useNavigate } from 'react-router'
import { useAddress } from '../../api/address.ts'
import { ChangeDialog, type Closable } from '../../ui/dialog.tsx'
import { Choice, Field, TimeField, type Typed } from '../../ui/fields.tsx'
import { timeToType } from '../../ui/format.ts'
import { ContentFields, contentOf, outcomeOf } from './write.tsx'

export function CorrectDialog({ of, close }: Closable & { of: Provenance }): ReactNode {
  const navigate = useNavigate()
  const address = useAddress()
  return (
    <ChangeDialog
      title="Correct this memory"
      verb="Correct"
      close={close}
      change={async (memory, typed) => {
        const dates = changedDates(of, typed, '')
        const claims = of.claims.flatMap((claim, at) =>
          revised(
            { ...claim, ...followed(claim, of, dates), ...changedDates(claim, typed, `-${at}`) },
            typed.text(`claim-${at}`),
          ),
        )
        const cites = typed.has('cites') ? of.cites.map(({ id }) => id) : []
        const correction = { ...contentOf(typed), claims, cites }
        if (isSame(correction, of) && Object.keys(dates).length === 0)
          throw new Error('Nothing is changed, so there is nothing to correct.')
        const result = await memory.correct(of.id, { ...correction, ...dates })
        navigate(address(`/memories/${result.id}`))
        return outcomeOf(result)
      }}
    >
      <ContentFields
        of={of}
        hint="It is saved as your word. The old one is kept as never true, and an agent that wrote it loses trust."
      />
      {of.claims.map(
        (claim, at) =>
          claim.value !== undefined && (
            <Field
              key={JSON.stringify(claim)}
              label={`${claim.key} of ${claim.subject}`}
              name={`claim-${at}`}
              defaultValue={
                typeof claim.value === 'string' ? claim.value : JSON.stringify(claim.value)
              }
              hint="Empty it to drop this claim."
            />
          ),
      )}
      {of.claims.map(
        (claim, at) =>
          claim.validFrom !== of.validFrom && (
            <TimeField
              key={JSON.stringify(claim)}
              label={`Start of ${claim.key}`}
              name={`validFrom-${at}`}
              time={claim.validFrom}
              required
            />
          ),
      )}
      <div className="fields">
        <TimeField label="True from" name="validFrom" time={of.validFrom} required />
        <TimeField
          label="True until"
          name="validUntil"
          time={of.validUntil}
          required={of.validUntil !== undefined}
        />
      </div>
      {of.cites.length > 0 && (
        <Choice
          label="It still rests on the same evidence"
          name="cites"
          hint="Then it is erased with that."
          defaultChecked
        />
      )}
    </ChangeDialog>
  )
}

const DATES = ['validFrom', 'validUntil'] as const
type Dates = Partial<Pick<Provenance, (typeof DATES)[number]>>

/** Those that were typed otherwise than they were shown. */
function changedDates(before: Dates, typed: Typed, suffix: string): Dates {
  const changed = DATES.flatMap((name) => {
    const time = typed.text(name + suffix)
    return time && time !== timeToType(before[name]) ? [[name, time]] : []
  })
  return Object.fromEntries(changed)
}

/** A claim's date that was its memory's changes with that. */
function followed(claim: Dates, memory: Dates, changed: Dates): Dates {
  const shared = DATES.filter((name) => changed[name] && claim[name] === memory[name])
  return Object.fromEntries(shared.map((name) => [name, changed[name]]))
}

function isSame(
  typed: ReturnType<typeof contentOf> & { claims: ClaimInput[]; cites: string[] },
  of: Provenance,
): boolean {
  const gist = ({ text, kind, tags, claims, cites }: typeof typed | Provenance): string =>
    JSON.stringify([text.replaceAll('\r\n', '\n').trim(), kind, tags, claims, cites.length])
  return gist(typed) === gist(of)
}

/** A value that was no text is read as JSON again. */
function revised(claim: StatedClaim, typed: string | undefined): ClaimInput[] {
  if (claim.value === undefined) return [claim]
  if (typed === undefined) return []
  try {
    return [
      { ...claim, value: typeof claim.value === 'string' ? typed : (JSON.parse(typed) as Json) },
    ]
  } catch {
    throw new Error(`${claim.key}: must be JSON, as ${JSON.stringify(claim.value)} is.`)
  }
}
