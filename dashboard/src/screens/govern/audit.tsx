import type { AuditEvent, AuditListOptions } from 'asknown'
import type { ReactNode } from 'react'
import { isWholeTenant } from '../../../../src/model/scope.ts'
import { parseIso, toIso } from '../../../../src/model/time.ts'
import OPERATIONS from '../../../../src/surfaces/client/arguments.json' with { type: 'json' }
import { type Params, useParams, useViewpoint } from '../../api/address.ts'
import { useChange, usePages } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { MemoryId } from '../../memory/standing.tsx'
import { CsvExport } from '../../ui/files.tsx'
import { type Filter, Filters } from '../../ui/filters.tsx'
import { scopeInWords } from '../../ui/format.ts'
import { Screen, Table } from '../../ui/layout.tsx'
import { Empty, Notice, Paged, Problem } from '../../ui/states.tsx'
import { Badge, Go, Name, When } from '../../ui/text.tsx'
import { Bundles } from './bundles.tsx'
import { PROOFS } from './proof.tsx'

const PAGE = 50

/** The events that are no call of a handle. */
const OTHER_ACTIONS = [
  'audit.archive',
  'authenticate',
  'backup',
  'copy',
  'embed',
  'extract',
  'restore',
  'rotate.secret',
  'rotate.signing-key',
  'scrub',
]

const FILTERS: Filter[] = [
  { name: 'outcome', label: 'Outcome', options: ['allowed', 'refused'] },
  { name: 'actor', label: 'Actor' },
  {
    name: 'action',
    label: 'Action',
    options: [...Object.keys(OPERATIONS), ...OTHER_ACTIONS].sort(),
  },
  { name: 'memory', label: 'Memory id' },
  { name: 'since', label: 'Since', type: 'date' },
]

export function Audit(): ReactNode {
  const filter = filterOf(useParams()[0])
  const pages = usePages(['audit', filter], ({ audit }, cursor) =>
    audit.list({ ...filter, cursor, limit: PAGE }),
  )
  const check = useChange((memory, prove: (typeof PROOFS)[string]) => prove(memory))
  const { chosen } = useViewpoint()
  const mayRebuild = useSession().may('govern')
  const archivedUntil = pages.whole[0]?.archivedUntil
  const actions = (
    <>
      <CsvExport
        name="audit"
        read={({ audit }, cursor) => audit.list({ ...filter, cursor, limit: 1000 })}
        toRow={toRow}
      />
      {Object.entries(PROOFS).map(([label, prove]) => (
        <button
          key={label}
          type="button"
          className={label === 'Verify' ? 'primary' : undefined}
          disabled={check.isPending}
          onClick={() => check.start(prove)}
        >
          {label}
        </button>
      ))}
    </>
  )
  return (
    <Screen
      title="Audit log"
      about="Every read, write and refusal, in a hash chain."
      actions={actions}
    >
      <Problem error={check.error} />
      {check.result}
      {mayRebuild && <Bundles />}
      {!isWholeTenant(chosen) && (
        <Notice>These are only the calls that were made from within the chosen scope.</Notice>
      )}
      {archivedUntil && (
        <Notice>
          Reads until <When at={archivedUntil} exact /> are in archives, and are left out.
        </Notice>
      )}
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
                Action: ({ id, action, outcome, dryRun }) => (
                  <>
                    <code>{action}</code> {outcome !== 'ok' && <Badge tone="bad">{outcome}</Badge>}
                    {dryRun && <Badge>dry run</Badge>}
                    {mayRebuild && action.startsWith('recall') && outcome === 'ok' && (
                      <Go to="/audit" params={{ bundle: id }}>
                        bundle
                      </Go>
                    )}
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
  const { seq, id, at, action, outcome, actor, role, scope, memories, hash, dryRun } = event
  const where = { user: scope?.user, project: scope?.project }
  return {
    seq,
    id,
    at,
    action,
    outcome: dryRun && outcome === 'ok' ? 'dry run' : outcome,
    actor,
    role,
    ...where,
    memories: memories?.join(' '),
    hash,
  }
}
