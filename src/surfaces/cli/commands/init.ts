import type { Command } from 'commander'
import { addConsentOptions, type ConsentFlags } from '../flags/consent.ts'
import { examples } from '../flags/options.ts'

export function addInit(program: Command): void {
  addConsentOptions(program.command('init'))
    .description(
      'Set up this repository: connect the hosts, and fill the memory from its commits, conversations and notes. It offers to download a local model, and with --yes does so unless you add --models off.',
    )
    .addHelpText('after', examples('init', 'init --yes --models off'))
    .action(async (flags: ConsentFlags, command: Command) => {
      const { init } = await import('../project/init.ts')
      await init(flags, command)
    })
}
