import { isAbsolute } from 'node:path'
import type { Command } from 'commander'
import which from 'which'
import { GUIDANCE, withGuidance } from '../../../integrations/hosts/connection/agents-md.ts'
import type { Edit } from '../../../integrations/hosts/connection/change.ts'
import { apply, type FileChange, preview } from '../../../integrations/hosts/connection/change.ts'
import {
  connecting,
  guidanceEdit,
  type Wiring,
} from '../../../integrations/hosts/connection/edits.ts'
import {
  isTemporary,
  thisInstallation,
} from '../../../integrations/hosts/connection/installation.ts'
import {
  HOST_NAMES,
  type HostName,
  hasHooks,
  isInstalled,
  knownHosts,
  projectRoot,
} from '../../../integrations/hosts/hosts.ts'
import { AsknownError } from '../../../model/errors.ts'
import { isPostgres, isServer } from '../../../model/location.ts'
import { confirms } from '../flags/consent.ts'
import { paragraph } from '../output/describe.ts'
import { aside, show } from '../output/output.ts'
import { chosenModels, keyVariablesOf } from '../store/model-choice.ts'
import { givenScope, globalFlags, storeAddress } from '../store/session.ts'
import { carriedFlags } from './carried-flags.ts'
import { offerModel } from './model-offer.ts'
import {
  describeDiffs,
  describeDone,
  heading,
  isChange,
  type ProposalFlags,
  propose,
  reportFailure,
} from './proposal.ts'
import { type HostTarget, hasPlugin, targetsOf } from './targets.ts'

interface Flags extends ProposalFlags {
  agentsMd?: boolean
}

interface Result {
  changes: FileChange[]
  notes: string[]
  /** The block for AGENTS.md, if a host could use it and it was not added. */
  agentsMd?: string
}

export async function connect(names: HostName[], flags: Flags, command: Command): Promise<void> {
  const wiring = await wiringOf(command)
  const targets = chosenTargets(names, wiring.root, command)
  const guidance = guidanceEdit(wiring.root, withGuidance)
  const edits = editsFor(targets, wiring)
  const changes = await propose(flags.agentsMd ? [...edits, guidance] : edits, flags, command)
  if (!changes) return

  const connected = targets.filter(({ host }) =>
    changes.every((change) => change.host !== host.name || !change.error),
  )
  const offer = preview(guidance)
  let isOffered =
    !flags.agentsMd && isChange(offer) && connected.some(({ files }) => !hasHooks(files))
  if (isOffered && !flags.yes && !flags.print && process.stdin.isTTY) {
    aside(command, `${describeDiffs([offer])}\n`)
    if (await confirms('Add this too, so that the agent uses its memory?')) {
      changes.push(reportFailure(await apply(guidance)))
    }
    isOffered = false
  }
  const aboutModel = connected.length > 0 && !flags.print && (await offerModel(command, flags))
  const result = {
    changes,
    notes: [...notesOn(connected, wiring), ...(aboutModel ? [aboutModel] : [])],
    agentsMd: isOffered ? GUIDANCE : undefined,
  }
  show(command, result, () => describe(result, connected, flags))
}

/** Validates the flags now, while the user can read the error, instead of when a host starts the MCP server. */
export async function wiringOf(command: Command): Promise<Wiring> {
  if (command.getOptionValueSourceWithGlobals('actor') === 'cli') {
    command.error('error: each host is its own actor. Leave out --actor.')
  }
  const blank = Object.entries(givenScope(command)).find(([, value]) => !value?.trim())
  if (blank) command.error(`error: --${blank[0]} must not be empty.`)
  const { location } = storeAddress(command)
  const { models, store } = globalFlags(command)
  if (store?.trim() === '') command.error('error: --store or ASKNOWN_STORE must not be empty.')
  const chosen = await chosenModels(models, location)
  const isShared = command.opts().local === true
  return {
    root: projectRoot(process.cwd()),
    installation: thisInstallation(),
    isShared,
    variables: keyVariablesOf(chosen),
    flags: carriedFlags(command, { isShared }),
    // A host may not pass XDG_DATA_HOME on, and its MCP server would then open a different store.
    defaults:
      process.env.XDG_DATA_HOME && !store && !isShared
        ? [{ name: '--store', value: location }]
        : [],
  }
}

export function editsFor(targets: readonly HostTarget[], wiring: Wiring): Edit[] {
  return targets.flatMap(({ host, files }) => connecting(host, files, wiring))
}

function chosenTargets(names: HostName[], root: string, command: Command): HostTarget[] {
  const targets = targetsOf(knownHosts(root), names, command)
  const chosen = names.length > 0 ? targets : targets.filter(({ host }) => isInstalled(host))
  if (chosen.length > 0) return chosen
  throw new AsknownError('NOT_FOUND', `No host was found. Name one of ${HOST_NAMES.join(', ')}.`)
}

export function notesOn(
  targets: readonly HostTarget[],
  { installation, flags, isShared }: Wiring,
): string[] {
  return [
    ...targets.map(({ host }) => host.advice),
    targets.some(({ files }) => hasPlugin(files)) &&
      'The asknown plugin does the same. Disable it, or each hook will run twice.',
    !isShared &&
      targets.some(({ host, files }) => files === host.project) &&
      "A project's file now contains paths of this machine. To write one that can be committed, run: asknown connect --local",
    isShared &&
      `These files can be committed. They need asknown on the PATH${which.sync('asknown', { nothrow: true }) ? '' : ', and it is not there: install it with "npm install --global"'}.`,
    isShared &&
      flags.some(({ value = '' }) => isAbsolute(value)) &&
      'They also name a path that you gave, which others may lack.',
    flags.some(({ value = '' }) => isPostgres(value)) &&
      'No password or secret is written. Give the host ASKNOWN_SECRET in its environment, and ' +
        "the database's password in PGPASSWORD or ~/.pgpass.",
    flags.some(({ value = '' }) => isServer(value)) &&
      'No token is written. Give the host ASKNOWN_TOKEN in its environment or, for Claude Desktop ' +
        'and Zed, in the "env" of the entry.',
    !isShared &&
      isTemporary(installation) &&
      "This copy of asknown is in a package runner's cache, and hosts lose it when that is " +
        'cleared. Install it for good and connect again.',
  ].filter((note) => typeof note === 'string')
}

function describe(result: Result, connected: readonly HostTarget[], { print }: Flags): string {
  const { changes, notes, agentsMd } = result
  const names = connected.map(({ host }) => host.name).join(', ')
  const configs = changes
    .filter(({ error }) => !error)
    .map((change) => `${heading(change, 'in')}\n${change.config}`)
  const outcome = changes.some(isChange)
    ? `Connected: ${names}. It takes effect at the next start. To check it, run: asknown doctor`
    : `Already connected: ${names}. Nothing was changed.`
  const summary = paragraph(...describeDone(changes), names ? outcome : 'No host was connected.')
  const offer =
    agentsMd &&
    `So that the agent uses its memory, put this in AGENTS.md, or add --agents-md:\n\n${agentsMd}`
  return [...(print ? configs : [summary]), paragraph(...notes), offer].filter(Boolean).join('\n\n')
}
