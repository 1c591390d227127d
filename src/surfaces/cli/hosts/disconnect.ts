import type { Command } from 'commander'
import { rootAround } from '../../../integrations/git/git.ts'
import { mentions } from '../../../integrations/hosts/config/config-file.ts'
import { withoutGuidance } from '../../../integrations/hosts/connection/agents-md.ts'
import { disconnecting, guidanceEdit } from '../../../integrations/hosts/connection/edits.ts'
import { SERVER } from '../../../integrations/hosts/connection/server-entry.ts'
import {
  type Host,
  type HostName,
  hasHooks,
  knownHosts,
  projectRoot,
} from '../../../integrations/hosts/hosts.ts'
import { paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { storeAddress, workingScope } from '../store/session.ts'
import { followingOf } from '../store/store-folder.ts'
import { describeDiffs, describeDone, type ProposalFlags, propose } from './proposal.ts'
import { connectionsOf, type HostTarget, targetsOf } from './targets.ts'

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
  const reader = remaining.find(({ files }) => !hasHooks(files))?.host.name
  const changes = await propose(
    hasGuidance && !reader ? [...edits, guidance] : edits,
    flags,
    command,
  )
  if (!changes) return

  const following = followingOf(storeAddress(command).location, workingScope(command, 'read'))
  const stops =
    names.length === 0 && !flags.print && rootAround(root) !== undefined && following.follows(root)
  if (stops) following.setFollows(root, false)
  const notes = [
    ...(stops
      ? ["This clone's commits, conversations and notes are no longer imported automatically."]
      : []),
    ...remaining
      .filter(({ host }) => names.length === 0 || names.includes(host.name))
      .map(leftOver),
    ...(hasGuidance && reader ? [`The block in AGENTS.md stays, for ${reader}.`] : []),
  ]
  const summary = flags.print ? describeDiffs(changes) : paragraph(...describeDone(changes))
  show(command, { changes, notes }, () => paragraph(summary || 'Nothing to take out.', ...notes))
}

function connectedBesides(targets: readonly HostTarget[], hosts: readonly Host[]): HostTarget[] {
  const taken = targets.map(({ files }) => files.servers[0])
  return hosts.flatMap((host) =>
    connectionsOf(host).flatMap((files) =>
      taken.includes(files.servers[0]) ? [] : { host, files },
    ),
  )
}

function leftOver({ host, files }: HostTarget): string {
  const [place, way] = files === host.user ? ['every', 'leave out'] : ['this', 'add']
  return `${host.name} is still connected for ${place} project. To end that, ${way} --local.`
}
