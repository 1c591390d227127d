import type { Command } from 'commander'
import type { LegalHold } from '../../../core/govern/rules/holds.ts'
import { timeFlag } from '../flags/moment.ts'
import { examples } from '../flags/options.ts'
import {
  addCoverageOptions,
  addListAndEnd,
  type CoverageFlags,
  coverageOf,
  describeEffect,
} from '../flags/rule-flags.ts'
import { counted, inline } from '../output/describe.ts'
import { describeCoverage } from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { withTenant } from '../store/session.ts'

interface Flags extends CoverageFlags {
  reason?: string
  expires?: string
}

const PLACE = 'holds place case-114 --user alice --reason "Pending claim"'

export function addHolds(program: Command): void {
  const holds = program
    .command('holds')
    .description(
      'Manage legal holds, which block erasure. The scope flags select what a hold covers.',
    )
    .addHelpText('after', examples(PLACE, 'holds release case-114'))

  const place = holds
    .command('place')
    .description('Protect memories from erasure, including those saved later.')
    .argument('<name>')
    .argument('[ids...]', 'only these memories')
    .option('--reason <text>', 'the reason for the hold')
    .option('--expires <time>', 'when the hold expires')
  addCoverageOptions(place)
    .addHelpText('after', examples(PLACE))
    .action(async (name: string, ids: string[], flags: Flags, command: Command) => {
      const options = {
        ...coverageOf(flags, command),
        ids: ids.length > 0 ? ids : undefined,
        reason: flags.reason,
        expiresAt: await timeFlag(flags.expires, '--expires', command),
      }
      const hold = await withTenant(command, (memory) => memory.holds.place(name, options))
      show(command, hold, () => `Placed ${describe(hold)}\n${describeEffect(hold)}`)
    })

  addListAndEnd(holds, {
    list: (memory, page) => memory.holds.list(page),
    end: (memory, name) => memory.holds.release(name),
    describe,
    ending: 'release',
    example: 'case-114',
  })
}

function describe(hold: LegalHold): string {
  const { name, ids, reason, expiresAt } = hold
  const parts = [
    `${inline(name)}: a hold on ${describeCoverage(hold)}`,
    ids && `only ${counted(ids.length, 'named one')}`,
    expiresAt && `until ${expiresAt}`,
    reason && `because: ${inline(reason)}`,
  ]
  return parts.filter(Boolean).join(', ')
}
