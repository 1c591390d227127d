import type { Posture as Report } from 'asknown'
import type { ReactNode } from 'react'
import { useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { downloadJson } from '../../ui/files.tsx'
import { Card, Details, Screen } from '../../ui/layout.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Badge, Name, When } from '../../ui/text.tsx'

export function Posture(): ReactNode {
  const tenant = useSession().handleIn({})
  const answer = useRead(['posture'], () => tenant.posture())
  const actions = answer.data && (
    <button type="button" onClick={() => downloadJson('posture.json', answer.data)}>
      Download
    </button>
  )
  return (
    <Screen title="Posture" about={answer.data?.notice} actions={actions}>
      <Loaded answer={answer}>{(report) => <Sections of={report} />}</Loaded>
    </Screen>
  )
}

const last = (at: string | null): ReactNode =>
  at ? <When at={at} exact /> : <Badge tone="warn">never</Badge>

function Sections({ of }: { of: Report }): ReactNode {
  const { data, access, writers, retention, erasure, audit } = of
  const check = audit.lastVerification
  return (
    <div className="split even">
      <div className="stack">
        <Card title="Data" about={data.storedAs}>
          <Details
            of={{
              Tenant: <Name>{of.tenant}</Name>,
              Store: <code>{data.location}</code>,
              Engine: data.engine,
              Memories: `${data.memories.toLocaleString('en')}, of which ${data.private} private`,
              Users: data.users,
              'Last backup': last(data.lastBackup),
              'Sent away': of.leavesMachine.join(' ') || 'Nothing',
              Models: of.models.join(', ') || 'None',
            }}
          />
        </Card>
        <Card title="Access">
          <Details
            of={{
              Rules: access.rules,
              Restrictions: access.restrictions,
              'On probation': writers.probation,
              Blocked: writers.blocked,
            }}
          />
        </Card>
      </div>
      <div className="stack">
        <Card title="Audit log">
          <Details
            of={{
              Events: audit.events.toLocaleString('en'),
              'Kept in': <code>{data.audit}</code>,
              Verified: (
                <>
                  {last(check?.at ?? null)}{' '}
                  {check && (
                    <Badge tone={check.ok ? 'good' : 'bad'}>{check.ok ? 'whole' : 'failed'}</Badge>
                  )}
                </>
              ),
              Checkpoint: last(audit.lastCheckpoint),
              'Public key': <code>{audit.key}</code>,
            }}
          />
        </Card>
        <Card title="Retention and erasure">
          <Details
            of={{
              Rules: retention.rules.length,
              Holds: retention.holds,
              'Last run': last(retention.lastRun),
              Erasures: erasure.unfinished ? <Badge tone="warn">unfinished</Badge> : 'All finished',
              'Out of reach': erasure.remains.join(', '),
            }}
          />
        </Card>
      </div>
    </div>
  )
}
