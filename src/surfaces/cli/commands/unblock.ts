import type { Command } from 'commander'
import { examples } from '../flags/options.ts'
import { selectionOf } from '../flags/selection.ts'
import { memories } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addUnblock(program: Command): void {
  program
    .command('unblock')
    .description('Let the text of erased memories be saved again.')
    .argument('[ids...]', 'erased memories, as named by the ERASED message')
    .option('--all', 'all memories erased within the scope that the flags give')
    .addHelpText('after', examples('unblock m4k2x9w7q1z8c3vb', 'unblock --all --user alice'))
    .action(async (ids: string[], { all }: { all?: boolean }, command: Command) => {
      const selection = selectionOf(ids, all, command)
      const result = await withMemory(command, {}, (memory) => memory.unblock(selection))
      show(command, result, ({ unblocked }) => `Unblocked the text of ${memories(unblocked)}.`)
    })
}
