import type { Command } from 'commander'
import type { UpkeepOptions, UpkeepReport } from '../../../core/upkeep/upkeep.ts'
import { isWholeTenant } from '../../../model/scope.ts'
import { examples } from '../flags/options.ts'
import { columns, counted, memories, paragraph } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { givenScope, storeAddress, withMemory } from '../store/session.ts'
import { diaryOf } from '../store/store-folder.ts'

export function addUpkeep(program: Command): void {
  program
    .command('upkeep')
    .description('Verify the log, apply retention, archive weak memories and finish erasures.')
    .option('--dry-run', 'only show what would be done')
    .addHelpText('after', examples('upkeep', 'upkeep --dry-run --json'))
    .action(run)
}

async function run(flags: UpkeepOptions, command: Command): Promise<void> {
  const report = await withMemory(command, {}, (memory) => memory.upkeep(flags))
  const scope = givenScope(command)
  if (!report.dryRun && isWholeTenant(scope))
    diaryOf(storeAddress(command).location, scope.tenant)?.note(report.alarm)
  show(command, report, describe)
  if (report.alarm === undefined) return
  warn(`ALARM: ${report.alarm} See "asknown doctor".`)
  process.exitCode = 1
}

function describe(report: UpkeepReport): string {
  const { audit, decay, retention, review, scrubbed, remains, dryRun } = report
  if (!decay || !retention || !review) return 'Nothing was done.'
  const { active, warm, cold } = decay.temperatures
  const { erased, archived, notified } = retention
  const bytes = scrubbed ? 'no erased bytes remain' : `may remain in ${remains?.join('; ')}`
  const rows = [
    ['audit log', `${counted(audit.size, 'event')} verified`],
    ['decay', `${active} active, ${warm} warm, ${cold} cold; ${memories(decay.archived)} archived`],
    ['retention', `${erased} erased, ${archived} archived, ${notified} to look at`],
    ['review', `${counted(review.expired, 'item')} expired`],
    ...(remains ? [['scrub', bytes]] : []),
  ]
  return paragraph(
    dryRun && 'Nothing was changed. This is what would be done:',
    columns(rows),
    decay.spared > 0 &&
      `Weak but spared, as in use or saved in the last 30 days: ${memories(decay.spared)}.`,
    decay.archived + archived > 0 &&
      !dryRun &&
      'See them with "asknown list --standing archived". To bring one back: asknown retention unarchive ID',
  )
}
