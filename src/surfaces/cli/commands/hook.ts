import type { Command } from 'commander'
import { examples } from '../flags/options.ts'

/** Only for the help: `main.ts` runs a hook before the other commands are loaded. */
export function addHook(program: Command): void {
  program
    .command('hook')
    .description(
      "Answer an agent host's event on standard input, as its agent. It always exits with 0.",
    )
    .addHelpText('after', examples('hook --actor claude-code < event.json'))
}
