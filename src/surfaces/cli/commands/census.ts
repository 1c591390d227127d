import type { Command } from 'commander'
import type { Census } from '../../../core/govern/census.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import { examples } from '../flags/options.ts'
import { columns, memories, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addCensus(program: Command): void {
  addMomentOptions(program.command('census'))
    .description('Count the memories by standing, temperature, kind, user and project.')
    .addHelpText('after', examples('census', 'census --user alice --json'))
    .action(async (flags: MomentFlags, command: Command) => {
      const moment = await momentOf(flags, command)
      show(command, await withMemory(command, {}, (memory) => memory.census(moment)), describe)
    })
}

function describe({ memories: count, users, projects, ...others }: Census): string {
  const pairsOf = (largest: Census['users']): [string, number][] =>
    largest.map(({ name, memories }) => [name, memories])
  const groups: [string, [string, number][]][] = [
    ['Standing', Object.entries(others.standings)],
    ['Temperature', Object.entries(others.temperatures)],
    ['Kind', Object.entries(others.kinds)],
    ['User', pairsOf(users)],
    ['Project', pairsOf(projects)],
  ]
  const rows = groups.flatMap(([label, pairs]) =>
    pairs.map(([name, number], at) => [at === 0 ? label : '', name, String(number)]),
  )
  return paragraph(`${memories(count)}.`, columns(rows))
}
