import type { Command } from 'commander'
import { examples } from '../flags/options.ts'

/** Only for the help: `main.ts` runs a hook before the other commands are loaded. */
export function addHook(program: Command): void {
  program
    .command('hook')
    .description(
      "Handle a host's hook event, read from standard input, as that host's agent. Always exits with 0.",
    )
    .addHelpText('after', examples('hook --actor claude-code < event.json'))
}
