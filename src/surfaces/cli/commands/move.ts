import type { Command } from 'commander'
import type { MoveResult } from '../../../core/revise/move.ts'
import type { Scope } from '../../../model/scope.ts'
import { toAllProjects } from '../../../model/scope.ts'
import { examples } from '../flags/options.ts'
import { describeScope } from '../output/describe.ts'
import { show } from '../output/output.ts'
import {
  actingAgent,
  givenScope,
  globalFlags,
  withHandles,
  workingScope,
} from '../store/session.ts'

export function addMove(program: Command): void {
  program
    .command('move')
    .description('Move a memory to the scope that the flags give (default: the current project).')
    .argument('<id>')
    .addHelpText(
      'after',
      examples(
        'move m4k2x9w7q1z8c3vb --global',
        'move m4k2x9w7q1z8c3vb --project github.com/acme/api',
      ),
    )
    .action(run)
}

async function run(id: string, _flags: unknown, command: Command): Promise<void> {
  const { tenant, ...named } = givenScope(command)
  const isGlobal = globalFlags(command).global === true
  const given = isGlobal || Object.keys(named).length > 0 ? named : workingScope(command, 'write')
  if (!isGlobal && Object.keys(given).every((field) => field === 'tenant'))
    command.error(
      'error: this is not a git repository. Name the destination with --global or --project.',
    )

  await withHandles(command, async (as) => {
    const whole = tenant === undefined ? {} : { tenant }
    const memory = as({ scope: actingAgent(command) ? workingScope(command, 'write') : whole })
    const { scope: old } = await memory.get(id)
    const target = { ...(isGlobal ? toAllProjects(old) : old), ...given }
    show(command, await memory.move(id, target), (result) => describeMove(result, target))
  })
}

export function describeMove({ id, outcome }: MoveResult, target: Scope): string {
  return {
    moved: `Moved (${describeScope(target)}). Its id is now ${id}.`,
    proposed: `Proposed for all projects. The user settles it with: asknown review accept ${id}`,
    unchanged: `${id} is there already (${describeScope(target)}).`,
  }[outcome]
}
