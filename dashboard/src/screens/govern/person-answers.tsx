import type { Handle, PersonExport, PersonReceipt } from 'asknown'
import type { ReactNode } from 'react'
import { useMayChange } from '../../api/calls.ts'
import { usePreview } from '../../api/preview.ts'
import { InferredReach } from '../../memory/inferred.tsx'
import { MemoriesById } from '../../memory/row.tsx'
import { Action } from '../../ui/action.tsx'
import { ChangeDialog, type Closable, Opener } from '../../ui/dialog.tsx'
import { Choice } from '../../ui/fields.tsx'
import { downloadJson } from '../../ui/files.tsx'
import { isolated, memories } from '../../ui/format.ts'
import { Loaded } from '../../ui/states.tsx'

interface Request {
  user: string
  /** The mentions that are confirmed. */
  ids: string[]
  finish(receipt: PersonReceipt): void
}

const DEEDS = {
  restrict: {
    verb: 'Restrict',
    past: 'Restricted',
    fate: 'will be kept, and nobody can read or change them',
  },
  erase: { verb: 'Erase', past: 'Erased', fate: 'will be erased. This cannot be undone' },
}

/** The ways to answer a person's request. */
export function Answers({
  isRestricted,
  ...request
}: Request & { isRestricted: boolean }): ReactNode {
  if (!useMayChange('govern')) return undefined
  return (
    <>
      <Action label="Export" run={(memory) => exportAll(memory, request)} />
      <Opener label="Restrict">
        {(close) => <DeedDialog deed="restrict" close={close} {...request} />}
      </Opener>
      {isRestricted && (
        <Action
          label="Lift restriction"
          run={({ person }) => person.unrestrict(request.user).then(() => 'Restriction lifted.')}
        />
      )}
      <Opener label="Erase" className="risky">
        {(close) => <DeedDialog deed="erase" close={close} {...request} />}
      </Opener>
    </>
  )
}

async function exportAll({ person }: Handle, { user, ids }: Request): Promise<string> {
  const items: PersonExport['items'] = []
  let [cursor, withheld]: [string | undefined, number] = [undefined, 0]
  do {
    const page: PersonExport = await person.export(user, { ids, cursor, limit: 1000 })
    items.push(...page.items)
    withheld += page.withheld
    cursor = page.cursor
  } while (cursor)
  downloadJson('person.json', { user, items, withheld })
  return `Exported ${memories(items.length)}.${withheld > 0 ? ` A rule withholds ${withheld}.` : ''}`
}

function DeedDialog({
  deed,
  user,
  ids,
  finish,
  close,
}: Request & Closable & { deed: keyof typeof DEEDS }): ReactNode {
  const { verb, past, fate } = DEEDS[deed]
  const preview = usePreview(
    [deed, user, ids],
    ({ person }) => person[deed](user, { ids, dryRun: true }),
    (receipt) => receipt.memories,
  )
  return (
    <ChangeDialog
      title={`${verb} what is kept of ${isolated(user)}`}
      verb={verb}
      isDangerous
      isBlocked={!preview.canTry}
      close={close}
      change={async ({ person }) => {
        const receipt = await preview.carryOut(() => person[deed](user, { ids }))
        finish(receipt)
        const done =
          receipt.memories + receipt.kept > 0
            ? `${past} ${memories(receipt.memories)}`
            : `No memory of ${isolated(user)} was found`
        return `${done}. The receipt is ready.`
      }}
    >
      <Loaded answer={preview}>
        {({ memories: count, derived, kept, keptBy, elsewhere, ...reach }) => (
          <>
            <p>
              {memories(count)} {fate}.
              {derived > 0 && ` Of those, ${derived} only quote or cite theirs.`}
              {kept > 0 && ` ${memories(kept)} must stay, because of ${keptBy.join(', ')}.`}
              {deed === 'erase' &&
                ` Their tokens, and the rules and key definitions of their scope, ${kept > 0 ? 'stay for as long as those do' : 'go too'}.`}
            </p>
            {count + kept === 0 && !preview.mayBeDone && (
              <Choice
                label="No memory has this user id. I have checked its spelling, and want a receipt all the same."
                required
              />
            )}
            {elsewhere && (
              <section aria-label="Outside their scope">
                <h3>Of those, {memories(elsewhere.memories)} of other users or of shared scopes</h3>
                <MemoriesById ids={elsewhere.ids} count={elsewhere.memories} />
              </section>
            )}
            <InferredReach of={reach} />
          </>
        )}
      </Loaded>
    </ChangeDialog>
  )
}
