import type { Command } from 'commander'
import type { SecretPatterns } from '../../../core/govern/patterns.ts'
import type { Handle } from '../../../core/handle/handle.ts'
import { examples } from '../flags/options.ts'
import { columns } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

const ADD = 'patterns add employee-id "EMP-[0-9]{6}"'

export function addPatterns(program: Command): void {
  const patterns = program
    .command('patterns')
    .description('Manage custom secret patterns. Matching text is redacted from later writes.')
    .addHelpText('after', examples(ADD, 'patterns list'))

  patterns
    .command('list')
    .description('Show the patterns.')
    .addHelpText('after', examples('patterns list --json'))
    .action((_flags: unknown, command: Command) => run(command, (memory) => memory.patterns.list()))

  patterns
    .command('add')
    .description('Add a pattern, or replace the one of that kind.')
    .argument('<kind>', 'what a match is reported as')
    .argument('<pattern>', 'a JavaScript regular expression')
    .addHelpText('after', examples(ADD))
    .action((kind: string, pattern: string, _flags: unknown, command: Command) =>
      run(command, (memory) => memory.patterns.add(kind, pattern)),
    )

  patterns
    .command('remove')
    .description('Remove a pattern.')
    .argument('<kind>')
    .addHelpText('after', examples('patterns remove employee-id'))
    .action((kind: string, _flags: unknown, command: Command) =>
      run(command, (memory) => memory.patterns.remove(kind)),
    )
}

async function run(
  command: Command,
  work: (memory: Handle) => Promise<SecretPatterns>,
): Promise<void> {
  show(command, await withMemory(command, {}, work), ({ items: patterns }) =>
    patterns.length > 0
      ? columns(patterns.map(({ kind, pattern }) => [kind, pattern]))
      : 'The store has no patterns of its own.',
  )
}
