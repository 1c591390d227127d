import type { Command } from 'commander'
import { STANDINGS, type Standing } from '../../../model/standing/standing.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import {
  addFilterOptions,
  addPageOptions,
  examples,
  type FilterFlags,
  filterOf,
  type PageFlags,
  severalOf,
} from '../flags/options.ts'
import { describeBriefly, describePage, describeScope } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { refMeant } from '../sources/source-label.ts'
import { withMemory, workingScope } from '../store/session.ts'

interface Flags extends FilterFlags, PageFlags, MomentFlags {
  standing?: Standing[]
}

export function addList(program: Command): void {
  const command = program.command('list').description('Show memories, newest first.')
  addMomentOptions(addFilterOptions(addPageOptions(command)))
    .option(
      '--standing <standing>',
      'only with this standing; repeat for any of several',
      severalOf(STANDINGS),
    )
    .addHelpText(
      'after',
      examples('list --kind gotcha', 'list --standing stale', 'list --global --by claude --json'),
    )
    .action(run)
}

async function run(flags: Flags, command: Command): Promise<void> {
  const options = {
    ...(await filterOf(flags, command)),
    ...(await momentOf(flags, command)),
    standings: flags.standing,
    limit: flags.limit,
    cursor: flags.cursor,
  }
  const scope = workingScope(command, 'read')
  const page = await withMemory(command, { scope }, async (memory) =>
    memory.list({ ...options, ref: await refMeant(memory, flags.ref) }),
  )
  const none = `There are no such memories (${describeScope(scope)}).`
  show(command, page, () =>
    describePage(page, none, (items) => items.map(describeBriefly).join('\n\n')),
  )
}
