import type { Command } from 'commander'
import { addConsentOptions, type ConsentFlags } from '../flags/consent.ts'
import { examples } from '../flags/options.ts'

export function addInit(program: Command): void {
  addConsentOptions(program.command('init'))
    .description(
      'Set up this repository: connect your coding agents, and import its commits, conversations and notes. Offers to download a local model; --yes accepts, unless you add --models off.',
    )
    .addHelpText('after', examples('init', 'init --yes --models off'))
    .action(async (flags: ConsentFlags, command: Command) => {
      const { init } = await import('../project/init.ts')
      await init(flags, command)
    })
}
