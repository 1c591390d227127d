import type { Command } from 'commander'
import { mentions } from '../../../integrations/hosts/config/config-file.ts'
import { withoutGuidance } from '../../../integrations/hosts/connection/agents-md.ts'
import { preview } from '../../../integrations/hosts/connection/change.ts'
import { disconnecting, guidanceEdit } from '../../../integrations/hosts/connection/edits.ts'
import { SERVER } from '../../../integrations/hosts/connection/server-entry.ts'
import {
  type Host,
  type HostName,
  knownHosts,
  projectRoot,
} from '../../../integrations/hosts/hosts.ts'
import { paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { describeDiffs, describeDone, isChange, type ProposalFlags, propose } from './proposal.ts'
import { type Target, targetsOf } from './targets.ts'

export async function disconnect(
  names: HostName[],
  flags: ProposalFlags,
  command: Command,
): Promise<void> {
  const root = projectRoot(process.cwd())
  const hosts = knownHosts(root)
  const targets = targetsOf(hosts, names, command)
  const edits = targets.flatMap(({ host, files }) => disconnecting(host, files))
  const remaining = connectedBesides(targets, hosts)
  const guidance = guidanceEdit(root, withoutGuidance)
  const hasGuidance = mentions(guidance.file, `<!-- ${SERVER}:`)
  const reader = remaining.find(({ files }) => !files.hooks)?.host.name
  const changes = await propose(
    hasGuidance && !reader ? [...edits, guidance] : edits,
    flags,
    command,
  )
  if (!changes) return

  const notes = [
    ...remaining
      .filter(({ host }) => names.length === 0 || names.includes(host.name))
      .map(leftOver),
    ...(hasGuidance && reader ? [`The block in AGENTS.md stays, for ${reader}.`] : []),
  ]
  const summary = flags.print ? describeDiffs(changes) : paragraph(...describeDone(changes))
  show(command, { changes, notes }, () => paragraph(summary || 'Nothing to take out.', ...notes))
}

function connectedBesides(targets: readonly Target[], hosts: readonly Host[]): Target[] {
  const taken = targets.map(({ files }) => files.servers[0])
  return hosts.flatMap((host) =>
    [host.user, host.project].flatMap((files) => {
      if (!files || taken.includes(files.servers[0])) return []
      return disconnecting(host, files).map(preview).some(isChange) ? [{ host, files }] : []
    }),
  )
}

function leftOver({ host, files }: Target): string {
  const [place, way] = files === host.user ? ['every', 'leave out'] : ['this', 'add']
  return `${host.name} is still connected for ${place} project. To end that, ${way} --local.`
}
