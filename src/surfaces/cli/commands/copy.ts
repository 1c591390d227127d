import type { Command } from 'commander'
import type { CopiedTenant } from '../../../core/backup/copy.ts'
import { examples } from '../flags/options.ts'
import { columns, counted, memories } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { expectWholeStore, globalFlags, storeAddress } from '../store/session.ts'

interface Flags {
  toAudit?: string
  toSchema?: string
}

export function addCopy(program: Command): void {
  program
    .command('copy')
    .description('Copy the whole store and its audit log to an empty folder or PostgreSQL schema.')
    .argument('<to>', 'a folder or a postgres:// URL')
    .option('--to-audit <location>', "where the copy's audit log goes, if it is stored separately")
    .option('--to-schema <name>', "the copy's PostgreSQL schema (default: asknown)")
    .addHelpText(
      'after',
      examples(
        'copy postgres://app@db/app --store ~/memory',
        'copy ~/memory --store postgres://app@db/app',
      ),
    )
    .action(run)
}

async function run(
  location: string,
  { toAudit, toSchema }: Flags,
  command: Command,
): Promise<void> {
  expectWholeStore(command)
  const { copy } = await import('../../../core/backup/copy.ts')
  const { SingleBar } = await import('cli-progress')
  const bar = new SingleBar({
    format: 'Copied {value} rows',
    clearOnComplete: true,
    linewrap: true,
  })
  const result = await copy({
    from: storeAddress(command),
    to: { location, audit: toAudit, schema: toSchema },
    actor: globalFlags(command).actor ?? 'cli',
    onProgress: (rows) => (bar.isActive ? bar.update(rows) : bar.start(0, rows)),
  }).finally(() => bar.stop())
  show(
    command,
    result,
    ({ tenants }) => `Copied, and every row checked.\n${columns(tenants.map(toRow))}`,
  )
  if (result.tenants.some(({ log }) => !log.ok)) process.exitCode = 1
}

function toRow({ tenant, memories: count, log }: CopiedTenant): string[] {
  const verdict = log.ok
    ? 'the log verifies'
    : `the log fails at event ${log.at}, as the original's does`
  return [tenant, memories(count), counted(log.size, 'event'), verdict]
}
