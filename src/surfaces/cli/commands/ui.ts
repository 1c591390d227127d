import type { Command } from 'commander'
import { examples, port } from '../flags/options.ts'
import type { UiFlags } from '../servers/ui.ts'

export function addUi(program: Command): void {
  withUiFlags(program.command('ui'))
    .description('Open the dashboard on this store: see, question and correct what it remembers.')
    .addHelpText('after', examples('ui', 'ui --port 8470 --no-open'))
    .action(async (flags: UiFlags, command: Command) => {
      const { ui } = await import('../servers/ui.ts')
      await ui(flags, command)
    })
}

export function addDemo(program: Command): void {
  withUiFlags(program.command('demo'))
    .description('Open the dashboard on a made-up story, in a store that is deleted afterwards.')
    .addHelpText('after', examples('demo'))
    .action(async (flags: UiFlags, command: Command) => {
      const { demo } = await import('../servers/demo.ts')
      await demo(flags, command)
    })
}

function withUiFlags(command: Command): Command {
  return command
    .option('--port <number>', 'the port on 127.0.0.1; 0 takes a free one', port, 0)
    .option('--no-open', 'only print the link')
}
