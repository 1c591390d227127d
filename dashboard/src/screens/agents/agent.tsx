import type { ActorRecord } from 'asknown'
import { type ReactNode, useState } from 'react'
import { useParams, useViewpoint } from '../../api/address.ts'
import { useMayChange, usePages, useRead } from '../../api/calls.ts'
import { usePreview } from '../../api/preview.ts'
import { useSession } from '../../api/session.ts'
import { Audience } from '../../memory/audience.tsx'
import { InferredReach } from '../../memory/inferred.tsx'
import { MemoriesById } from '../../memory/row.tsx'
import { MemoryId } from '../../memory/standing.tsx'
import { AskedAction } from '../../ui/action.tsx'
import { ChangeDialog, type Closable, Opener } from '../../ui/dialog.tsx'
import { TimeField } from '../../ui/fields.tsx'
import { isolated, memories } from '../../ui/format.ts'
import { Card, Screen, Table } from '../../ui/layout.tsx'
import { Empty, Loaded, Paged } from '../../ui/states.tsx'
import { Badge, Text, When } from '../../ui/text.tsx'
import { OUTCOME_TONES, TrustBadge, TrustChart } from './trust.tsx'

export function Agent(): ReactNode {
  const [{ actor = '' }] = useParams()
  const { knownAt } = useViewpoint().moment
  const records = usePages(['actor', actor, knownAt], ({ actors }, cursor) =>
    actors.list({ actor, cursor, knownAt, limit: 10 }),
  )
  const audience = usePages(['exposure', actor], ({ actors }, cursor) =>
    actors.exposure(actor, { cursor }),
  )
  const actions = useMayChange('govern') && (
    <>
      <AskedAction
        label="Reset trust"
        question="Reset this agent's trust"
        run={({ actors }) => actors.reset(actor).then(() => 'Its trust is that of a new writer.')}
      >
        It gets the trust of a new writer, and its writes count at once again.
      </AskedAction>
      <Opener label="Undo its work" className="risky">
        {(close) => <UndoDialog actor={actor} close={close} />}
      </Opener>
    </>
  )
  return (
    <Screen title={isolated(actor)} about="An agent" actions={actions}>
      <Paged pages={records} empty={<Empty title="No writer of that name has a score here" />}>
        {(writers) => writers.map((writer) => <Trust key={writer.user ?? ''} of={writer} />)}
      </Paged>
      <Card title="Who was shown its memories">
        <Audience pages={audience} />
      </Card>
    </Screen>
  )
}

function Trust({ of }: { of: ActorRecord }): ReactNode {
  const mayRead = useSession().may('read')
  const ids = of.outcomes.flatMap(({ memory }) => memory ?? [])
  const texts = useRead(['causes', ids], async (memory) =>
    mayRead ? (await memory.list({ ids })).items : [],
  )
  const score = (
    <>
      <TrustBadge status={of.status} />
      <strong className="reading">{of.score.toFixed(2)}</strong>
    </>
  )
  return (
    <Card
      title={of.user === undefined ? 'Trust' : `Trust for user ${isolated(of.user)}`}
      about="Its latest 20 outcomes. Between them, a score drifts back towards 0.8."
      actions={score}
    >
      <TrustChart of={of} />
      {of.outcomes.length > 0 && (
        <Table<ActorRecord['outcomes'][number]>
          rows={of.outcomes}
          keyOf={({ at, type, memory }) => at + type + memory}
          columns={{
            When: ({ at }) => <When at={at} exact />,
            Cause: ({ type }) => <Badge tone={OUTCOME_TONES[type]}>{type}</Badge>,
            Memory: ({ memory }) => memory && <MemoryId id={memory} />,
            ...(mayRead && {
              'Which said': ({ memory }) => (
                <Text clipped>{texts.data?.find(({ id }) => id === memory)?.text ?? ''}</Text>
              ),
            }),
            'Trust after': ({ score }) => <span className="number">{score.toFixed(2)}</span>,
          }}
        />
      )}
    </Card>
  )
}

function UndoDialog({ actor, close }: Closable & { actor: string }): ReactNode {
  const [since, setSince] = useState<string>()
  const preview = usePreview(
    ['undo', actor, since],
    ({ actors }) => actors.undo(actor, { since, dryRun: true }),
    ({ voided, restored }) => voided + restored,
  )
  return (
    <ChangeDialog
      title={`Undo the work of ${isolated(actor)}`}
      verb="Undo"
      isDangerous
      isBlocked={!preview.canTry}
      close={close}
      change={async ({ actors }) => {
        const { voided, restored } = await preview.carryOut(() => actors.undo(actor, { since }))
        return `Voided ${memories(voided)}, and restored ${restored}.`
      }}
    >
      <p className="muted">
        From now on it is as if it had done nothing. The history keeps it all.
      </p>
      <TimeField
        label="Only since"
        hint="In UTC. Empty means all that it ever did."
        onChange={({ target }) => setSince(target.value.trim() || undefined)}
      />
      <Loaded answer={preview}>
        {({ voided, derived, restored, ids, ...reach }) => (
          <>
            <h3>
              {memories(voided)} would be void
              {derived > 0 && `, ${derived} of them for citing its work`}
            </h3>
            <MemoriesById ids={ids.voided} count={voided} />
            <InferredReach of={reach} />
            {restored > 0 && (
              <>
                <h3>{memories(restored)} would hold again</h3>
                <MemoriesById ids={ids.restored} count={restored} />
              </>
            )}
          </>
        )}
      </Loaded>
    </ChangeDialog>
  )
}
