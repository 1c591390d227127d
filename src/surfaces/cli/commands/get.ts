import type { Command } from 'commander'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import { examples } from '../flags/options.ts'
import { describeItem } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addGet(program: Command): void {
  const command = program
    .command('get')
    .description('Show one memory, with its standing now or at another time.')
    .argument('<id>')
  addMomentOptions(command)
    .addHelpText('after', examples('get m4k2x9w7q1z8c3vb --known-at yesterday'))
    .action(async (id: string, flags: MomentFlags) => {
      const moment = await momentOf(flags, command)
      show(command, await withMemory(command, {}, (memory) => memory.get(id, moment)), describeItem)
    })
}
