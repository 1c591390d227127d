import type { RetentionOptions, RetentionReport, RetentionRule } from 'asknown'
import type { ReactNode } from 'react'
import { useMayChange } from '../../api/calls.ts'
import { usePreview } from '../../api/preview.ts'
import { InferredReach } from '../../memory/inferred.tsx'
import { MemoriesById } from '../../memory/row.tsx'
import { AskedAction } from '../../ui/action.tsx'
import { ChangeDialog, type Closable, Opener } from '../../ui/dialog.tsx'
import { Field, Select } from '../../ui/fields.tsx'
import { counted, isolated, memories } from '../../ui/format.ts'
import { Card } from '../../ui/layout.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Badge, Name } from '../../ui/text.tsx'
import { CoverageFields, coverageOf, coveredCell, nameCell, reachInWords } from './coverage.tsx'
import { newName, Register } from './register.tsx'

export function Retention(): ReactNode {
  const mayRun = useMayChange('govern')
  return (
    <Register<RetentionRule>
      title="Retention"
      about="How long memories are kept. The daily upkeep applies these rules."
      none="Without a rule, memories are kept until someone erases them."
      read={({ retention }, cursor) => retention.list({ cursor, counted: true })}
      columns={{
        Name: nameCell,
        Covers: coveredCell,
        After: ({ days, from }) =>
          `${counted(days, 'day')} since ${from === 'observedAt' ? 'said' : 'learned'}`,
        Then: ({ action }) => <Badge tone={action === 'erase' ? 'bad' : 'plain'}>{action}</Badge>,
      }}
      needs="govern"
      add={['Add a rule', (close) => <AddDialog close={close} />]}
      end={({ id, name }) => (
        <AskedAction
          label="Remove"
          question={`Remove ${isolated(name)}`}
          run={({ retention }) => retention.remove(id).then(() => 'Rule removed.')}
        >
          What it covers is kept from now on, unless another rule says otherwise.
        </AskedAction>
      )}
    >
      {mayRun && (
        <Card
          title="What is due"
          about="A dry run shows what the rules would do now, and changes nothing."
        >
          <div className="row">
            <Opener label="Dry run">{(close) => <RunDialog close={close} />}</Opener>
          </div>
        </Card>
      )}
    </Register>
  )
}

function AddDialog({ close }: Closable): ReactNode {
  return (
    <ChangeDialog
      title="Add a retention rule"
      verb="Add"
      close={close}
      change={async ({ retention }, typed) => {
        const rule = await retention.add(await newName(typed, retention.list), {
          ...coverageOf(typed),
          days: Number(typed.text('days')),
          action: typed.raw('action') as RetentionOptions['action'],
        })
        return `Rule added. ${reachInWords(rule)} A dry run shows what is due.`
      }}
    >
      <div className="fields">
        <Field label="Name" name="name" required />
        <Field label="After days" name="days" type="number" min={1} required />
        <Select label="Then" name="action" options={['archive', 'notify', 'erase']} />
      </div>
      <CoverageFields />
      <p className="muted">
        The next daily upkeep applies it, and does not ask. Do a dry run straight after adding it.
      </p>
    </ChangeDialog>
  )
}

function RunDialog({ close }: Closable): ReactNode {
  const preview = usePreview(
    ['retention'],
    ({ retention }) => retention.run({ dryRun: true }),
    ({ erased, archived }) => erased + archived,
  )
  return (
    <ChangeDialog
      title="Dry run"
      verb="Apply now"
      isDangerous
      isBlocked={
        !preview.canTry || (!preview.mayBeDone && !preview.data?.rules.some(({ due }) => due > 0))
      }
      close={close}
      change={async ({ retention }) => {
        return `Done: ${totalsOf(await preview.carryOut(() => retention.run()))}.`
      }}
    >
      <Loaded answer={preview}>
        {(report) => (
          <>
            <p>Nothing has changed yet. Applying gives: {totalsOf(report)}.</p>
            {report.rules.map(({ name, action, due, kept, ids }) => (
              <section key={name}>
                <h3>
                  <Name>{name}</Name>: {memories(due)} to {action}
                  {kept > 0 && `, and ${kept} kept by a hold or a rule`}
                </h3>
                <MemoriesById ids={ids} count={due} />
              </section>
            ))}
            {report.derived > 0 && (
              <section>
                <h3>For citing or repeating one of those: {memories(report.derived)} to erase</h3>
                <MemoriesById ids={report.derivedIds} count={report.derived} />
                <InferredReach of={report} />
              </section>
            )}
          </>
        )}
      </Loaded>
    </ChangeDialog>
  )
}

function totalsOf({ erased, archived, notified }: RetentionReport): string {
  return `${erased} erased, ${archived} archived, ${notified} reported`
}
