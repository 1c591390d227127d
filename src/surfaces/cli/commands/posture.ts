import type { Command } from 'commander'
import type { Posture } from '../../../core/govern/posture.ts'
import { examples } from '../flags/options.ts'
import { columns, counted, memories } from '../output/describe.ts'
import { describeRetentionRule } from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addPosture(program: Command): void {
  program
    .command('posture')
    .description('Report technical facts for a GDPR or EU AI Act review.')
    .addHelpText('after', examples('posture', 'posture --tenant acme --json'))
    .action(async (_flags: unknown, command: Command) => {
      show(command, await withMemory(command, {}, (memory) => memory.posture()), describe)
    })
}

function describe(report: Posture): string {
  const { data, access, writers, retention, erasure, audit } = report
  const check = audit.lastVerification
  const several = (label: string, values: readonly string[], none: string): string[][] =>
    (values.length > 0 ? values : [none]).map((value, at) => [at === 0 ? label : '', value])
  const facts = columns([
    ['Tenant', report.tenant],
    ['Store', data.location],
    ['Audit log', `${data.audit}, ${counted(audit.events, 'event')}`],
    [
      'Memories',
      `${memories(data.memories)}, ${data.private} private, of ${counted(data.users, 'user')}`,
    ],
    ...several('Stored as', data.storedAs.split(/(?<=\.) /), ''),
    ...several(
      'Leaves the machine',
      report.leavesMachine,
      'Nothing but the answers to its callers',
    ),
    ...several('Models', report.models, 'None'),
    ['Access rules', String(access.rules)],
    ['Restricted people', String(access.restrictions)],
    ['Writers', `${writers.probation} on probation, ${writers.blocked} blocked`],
    ...several(
      'Retention',
      retention.rules.map(describeRetentionRule),
      'No rule: kept until erased',
    ),
    ['Last retention run', retention.lastRun ?? 'Never'],
    ['Legal holds', String(retention.holds)],
    ['Erasures', erasure.unfinished ? 'One is unfinished: run doctor' : 'All are finished'],
    ...several('Not reached by erasure', erasure.remains, ''),
    ['Last backup', data.lastBackup ?? 'Never'],
    ['Last checkpoint', audit.lastCheckpoint ?? 'Never'],
    [
      'Last verification',
      check
        ? `${check.at}, ${check.ok ? 'passed' : 'FAILED'}${check.deep ? ', deep' : ''}`
        : 'Never',
    ],
    ['Public key', audit.key],
  ])
  return `${report.notice}\n\n${facts}`
}
