import type { Command } from 'commander'
import type { Archive } from '../../../core/backup/archive.ts'
import { timeFlag } from '../flags/moment.ts'
import { examples, wholeNumber } from '../flags/options.ts'
import { columns, counted } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { expectOwner, givenScope, globalFlags, storeAddress } from '../store/session.ts'

interface Flags {
  before?: string
  keepDays?: number
  names?: boolean
}

export function addArchiveCommand(audit: Command): void {
  audit
    .command('archive')
    .description('Move old events into a signed file for each tenant, or only for --tenant.')
    .argument('<folder>')
    .option(
      '--before <time>',
      'archive events before this time: a date, or words such as "3 months ago"',
    )
    .option('--keep-days <days>', 'archive events older than this many days', wholeNumber)
    .option('--names', 'include the names of actors and scopes')
    .addHelpText('after', examples('audit archive archives --keep-days 90'))
    .hook('preAction', expectOwner)
    .action(run)
}

async function run(folder: string, { before, ...flags }: Flags, command: Command): Promise<void> {
  const { tenant, ...narrower } = givenScope(command)
  const [field] = Object.keys(narrower)
  if (field) command.error(`error: a tenant's log is archived as a whole. Leave out --${field}.`)
  if ((before === undefined) === (flags.keepDays === undefined))
    command.error('error: give either --before or --keep-days.')

  const { archiveAudit } = await import('../../../core/backup/archive.ts')
  const result = await archiveAudit({
    ...storeAddress(command),
    ...flags,
    folder,
    tenant,
    before: await timeFlag(before, '--before', command),
    actor: globalFlags(command).actor ?? 'cli',
  })
  show(command, result, ({ archives }) =>
    archives.length > 0 ? columns(archives.map(toRow)) : 'No event that old is left to archive.',
  )
}

function toRow({ tenant, file, first, last, removed }: Archive): string[] {
  return [tenant, `events ${first} to ${last}`, `${counted(removed, 'read')} left the log`, file]
}
