import type { AuditEvent, AuditListOptions, Verdict } from 'asknown'
import { ShieldAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { parseIso, toIso } from '../../../../src/model/time.ts'
import { type Params, useParams } from '../../api/address.ts'
import { useChange, usePages } from '../../api/calls.ts'
import { MemoryId } from '../../memory/standing.tsx'
import { Action } from '../../ui/action.tsx'
import { CsvExport, downloadJson } from '../../ui/files.tsx'
import { type Filter, Filters } from '../../ui/filters.tsx'
import { counted, scopeInWords } from '../../ui/format.ts'
import { Screen, Table } from '../../ui/layout.tsx'
import { Empty, Paged, Problem } from '../../ui/states.tsx'
import { Badge, Name, When } from '../../ui/text.tsx'

const PAGE = 50

const FILTERS: Filter[] = [
  { name: 'outcome', label: 'Outcome', options: ['allowed', 'refused'] },
  { name: 'actor', label: 'Actor' },
  { name: 'action', label: 'Action' },
  { name: 'memory', label: 'Memory id' },
  { name: 'since', label: 'Since', type: 'date' },
]

export function Audit(): ReactNode {
  const filter = filterOf(useParams()[0])
  const pages = usePages(['audit', filter], ({ audit }, cursor) =>
    audit.list({ ...filter, cursor, limit: PAGE }),
  )
  const check = useChange(({ audit }, deep: boolean) => audit.verify({ deep }))
  const actions = (
    <>
      <CsvExport
        name="audit"
        read={({ audit }, cursor) => audit.list({ ...filter, cursor, limit: 1000 })}
        toRow={toRow}
      />
      <Action
        label="Checkpoint"
        run={async ({ audit }) => {
          const checkpoint = await audit.checkpoint()
          downloadJson(`checkpoint-${checkpoint.size}.json`, checkpoint)
          return 'Checkpoint signed. Keep it away from this store.'
        }}
      />
      <button type="button" disabled={check.isPending} onClick={() => check.mutate(true)}>
        Verify with the memories
      </button>
      <button
        type="button"
        className="primary"
        disabled={check.isPending}
        onClick={() => check.mutate(false)}
      >
        Verify
      </button>
    </>
  )
  return (
    <Screen
      title="Audit log"
      about="Every read, write and refusal, in a hash chain."
      actions={actions}
    >
      <Problem error={check.error} />
      {check.data && <Verification of={check.data} />}
      <Filters filters={FILTERS} />
      <div className="card">
        <Paged pages={pages} empty={<Empty title="No event matches" />}>
          {(events) => (
            <Table<AuditEvent>
              rows={events}
              keyOf={({ id }) => id}
              columns={{
                Event: ({ seq, id }) => (
                  <span className="number" title={id}>
                    {seq}
                  </span>
                ),
                When: ({ at }) => <When at={at} exact />,
                Action: ({ action, outcome, dryRun }) => (
                  <>
                    <code>{action}</code> {outcome !== 'ok' && <Badge tone="bad">{outcome}</Badge>}
                    {dryRun && <Badge>dry run</Badge>}
                  </>
                ),
                Actor: ({ actor, role }) => (
                  <>
                    <Name>{actor ?? 'Erased'}</Name> <span className="muted">{role}</span>
                  </>
                ),
                Scope: ({ scope }) => (scope ? scopeInWords(scope, '–') : 'Erased'),
                Memories: ({ memories: [first, ...rest] = [] }) =>
                  first && (
                    <>
                      <MemoryId id={first} />{' '}
                      {rest.length > 0 && <span className="muted">+{rest.length}</span>}
                    </>
                  ),
              }}
            />
          )}
        </Paged>
      </div>
    </Screen>
  )
}

function Verification({ of: { ok, size, fault, at, memories } }: { of: Verdict }): ReactNode {
  const [first] = memories?.faults ?? []
  return (
    <output className={ok ? 'notice good' : 'notice bad'}>
      {ok ? <ShieldCheck /> : <ShieldAlert />}
      <p>
        {ok
          ? `The chain of ${counted(size, 'event')} is whole.`
          : `Verification failed: ${fault}${at ? `, at event ${at}` : ''}.`}
        {memories && ` Of ${memories.checked} memories, ${memories.faulty} differ from the log.`}
        {first && ` The first is ${first.id}.`}
      </p>
    </output>
  )
}

/** At another known time the log ends there, that instant included. */
function filterOf({
  outcome,
  actor,
  action,
  memory,
  since,
  knownAt = '',
}: Params): AuditListOptions {
  const last = parseIso(knownAt)
  const until = last === undefined ? undefined : toIso(last + 1)
  return {
    refused: outcome ? outcome === 'refused' : undefined,
    actor,
    action,
    memory,
    since,
    until,
  }
}

function toRow(event: AuditEvent): Record<string, string | number | null | undefined> {
  const { seq, id, at, action, outcome, actor, role, scope, memories, hash } = event
  const where = { user: scope?.user, project: scope?.project }
  return {
    seq,
    id,
    at,
    action,
    outcome,
    actor,
    role,
    ...where,
    memories: memories?.join(' '),
    hash,
  }
}
