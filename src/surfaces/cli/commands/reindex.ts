import type { Command } from 'commander'
import { examples } from '../flags/options.ts'
import { memories, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addReindex(program: Command): void {
  program
    .command('reindex')
    .description('Rebuild the full-text index, and embed each memory that has no vector.')
    .addHelpText('after', examples('reindex', 'reindex --user alice'))
    .action(async (_flags: unknown, command: Command) => {
      const { embedPending } = await import('../store/embed-pending.ts')
      const result = await withMemory(command, {}, async (memory, store) => ({
        ...(await memory.reindex()),
        embedded: await embedPending(store),
      }))
      show(command, result, ({ indexed, embedded }) =>
        paragraph(`Indexed ${memories(indexed)}.`, embedded > 0 && 'No memory is left to embed.'),
      )
    })
}
