import type { Command } from 'commander'
import { describeBriefly, describePage, describeScope } from '../describe.ts'
import {
  addFilterOptions,
  addPageOptions,
  examples,
  type FilterFlags,
  filterOf,
  type PageFlags,
} from '../options.ts'
import { show } from '../output.ts'
import { withMemory, workingScope } from '../session.ts'

export function addList(program: Command): void {
  const command = program.command('list').description('Show memories, newest first.')
  addFilterOptions(addPageOptions(command))
    .addHelpText('after', examples('list --kind gotcha', 'list --global --by claude --json'))
    .action(run)
}

async function run(flags: FilterFlags & PageFlags, command: Command): Promise<void> {
  const options = { ...(await filterOf(flags)), limit: flags.limit, cursor: flags.cursor }
  const scope = workingScope(command, 'read')
  const page = await withMemory(command, { scope }, (memory) => memory.list(options))
  const none = `There are no such memories (${describeScope(scope)}).`
  show(command, page, () =>
    describePage(page, none, (items) => items.map(describeBriefly).join('\n\n')),
  )
}
