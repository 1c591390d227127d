import type { Command } from 'commander'
import type { Item } from '../../../model/memory.ts'
import { opening } from '../../../model/text/excerpt.ts'
import { describeItem, describePage, describeScope } from '../describe.ts'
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

const SHOWN_TOKENS = 80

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
  const brief = (item: Item): string =>
    describeItem({ ...item, text: opening(item.text, SHOWN_TOKENS) })
  const none = `There are no such memories (${describeScope(scope)}).`
  show(command, page, () => describePage(page, none, (items) => items.map(brief).join('\n\n')))
}
