import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { knownHosts, projectRoot } from '../../../integrations/hosts/hosts.ts'
import { LIMITS } from '../../../model/limits.ts'
import { isHandoff } from '../../../model/memory/handoff.ts'
import { itemsOf } from '../../../model/page.ts'
import type { Scope } from '../../../model/scope.ts'
import type { Standing } from '../../../model/standing/standing.ts'
import { examples } from '../flags/options.ts'
import { columns, describeScope, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { projectHere } from '../project/workspace.ts'
import { chosenModels } from '../store/model-choice.ts'
import { globalFlags, storeAddress, withMemory, workingScope } from '../store/session.ts'
import { switchesOf } from '../store/store-folder.ts'

export function addStatus(program: Command): void {
  program
    .command('status')
    .description(
      'Show what is remembered here, what needs a look, and where the last conversation stopped.',
    )
    .addHelpText('after', examples('status'))
    .action(async (_flags: unknown, command: Command) => {
      const status = await statusOf(command)
      show(command, status, describe)
    })
}

interface Counts {
  memories: number
  stale: number
  waiting: number
  handoff: string | undefined
}

interface Status extends Counts {
  scope: Scope
  on: boolean
  follows: boolean
  hosts: string[]
  hasModel: boolean
}

async function statusOf(command: Command): Promise<Status> {
  const { connectionsOf } = await import('../hosts/targets.ts')
  const { location } = storeAddress(command)
  const scope = workingScope(command, 'read')
  const project = projectHere(command, 'read')
  const hosts = knownHosts(projectRoot(process.cwd())).filter(
    (host) => connectionsOf(host).length > 0,
  )
  return {
    scope,
    on: switchesOf(location).isOn(scope.project),
    follows: project?.following.follows(project.root) ?? false,
    hosts: hosts.map(({ name }) => name),
    hasModel: Boolean(await chosenModels(globalFlags(command).models, location)),
    ...(await withMemory(command, { scope }, countsIn)),
  }
}

async function countsIn(memory: Handle): Promise<Counts> {
  const counts = { memories: 0, stale: 0 }
  const standings: Standing[] = ['current', 'stale', 'contested']
  for await (const { standing } of itemsOf((page) =>
    memory.list({ ...page, standings, limit: LIMITS.pageItems }),
  )) {
    counts.memories++
    counts.stale += Number(standing === 'stale')
  }
  const { items, waiting } = await memory.brief({ limit: 1 })
  return { ...counts, waiting, handoff: items.find(isHandoff)?.text }
}

function describe({
  scope,
  on,
  follows,
  hosts,
  hasModel,
  memories,
  stale,
  waiting,
  handoff,
}: Status): string {
  const table = columns([
    ['Scope', describeScope(scope), on ? '' : 'switched off for agents: asknown on'],
    ['Memories', String(memories), ''],
    ['Stale', String(stale), stale > 0 ? 'asknown stale' : ''],
    ['Waiting for review', String(waiting), waiting > 0 ? 'asknown review' : ''],
    ['Hosts', hosts.join(', ') || 'none', hosts.length > 0 ? '' : 'asknown connect'],
    [
      'Commits and notes',
      follows ? 'imported automatically' : 'not imported automatically',
      follows ? '' : 'asknown init',
    ],
    [
      'Search',
      hasModel ? 'by words and meaning' : 'by words',
      hasModel ? '' : 'asknown models install',
    ],
  ])
  return paragraph(table, handoff !== undefined && `\n${handoff}`)
}
