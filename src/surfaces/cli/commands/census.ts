import type { Command } from 'commander'
import type { Census } from '../../../core/govern/census.ts'
import type { UserRecord } from '../../../core/govern/users.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import type { PageFlags } from '../flags/options.ts'
import { addPageOptions, examples } from '../flags/options.ts'
import { columns, describePage, memories, paragraph } from '../output/describe.ts'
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

  addPageOptions(program.command('users'))
    .description('List the users that have memories, newest first.')
    .addHelpText('after', examples('users --limit 500'))
    .action(async (flags: PageFlags, command: Command) => {
      const page = await withMemory(command, {}, (memory) => memory.users(flags))
      const table = (users: UserRecord[]): string =>
        columns([
          ['User', 'Memories'],
          ...users.map(({ user, memories }) => [user, String(memories)]),
        ])
      show(command, page, () => describePage(page, 'No memory has a user.', table))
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
