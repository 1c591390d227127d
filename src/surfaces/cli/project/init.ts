import type { Command } from 'commander'
import { git } from '../../../integrations/git/git.ts'
import { apply, type FileChange, preview } from '../../../integrations/hosts/connection/change.ts'
import type { Flag } from '../../../integrations/hosts/connection/invocation.ts'
import { isInstalled, knownHosts } from '../../../integrations/hosts/hosts.ts'
import { wasOffFor } from '../../../integrations/machine/pauses.ts'
import { presetNamed } from '../../../integrations/models/known-models.ts'
import { type CatchUp, catchUp } from '../../../integrations/project/catch-up.ts'
import { historySince } from '../../../integrations/project/commits.ts'
import { documentsOf } from '../../../integrations/project/documents.ts'
import { sharedFilesIn } from '../../../integrations/project/shared.ts'
import { OpenCodeStore } from '../../../integrations/transcripts/opencode.ts'
import { pastConversations } from '../../../integrations/transcripts/past.ts'
import { unlessFault } from '../../../model/errors.ts'
import { isServer } from '../../../model/location.ts'
import { agrees, type ConsentFlags } from '../flags/consent.ts'
import { editsFor, notesOn, wiringOf } from '../hosts/connect.ts'
import { offerModel } from '../hosts/model-offer.ts'
import { describeDiffs, describeDone, reportFailure } from '../hosts/proposal.ts'
import { connectionsOf, type HostTarget, hasPlugin, targetsOf } from '../hosts/targets.ts'
import { columns, describeScope, indented, memories, paragraph } from '../output/describe.ts'
import { aside, show, warn } from '../output/output.ts'
import { embedPending } from '../store/embed-pending.ts'
import { choiceFileOf } from '../store/model-choice.ts'
import { storeAddress, withHandles } from '../store/session.ts'
import { switchesOf } from '../store/store-folder.ts'
import { expectProject, type Project, workspaceOf } from './workspace.ts'

/** Each source's display name, and a description of the `ref` that its memories get. */
const SOURCES = {
  commits: ['Commits that give a reason', 'the ref "git"'],
  conversations: ['Past conversations', 'the ref "conversations"'],
  records: ['Decision records', "each file's path as the ref"],
  notes: ['Files of notes', "each file's path as the ref"],
  ofHosts: ["Files in the hosts' own memory", "each file's path as the ref"],
  shared: ['Shared memories', "each file's path as the ref"],
} as const
type Found = Record<keyof typeof SOURCES, number>

export async function init(flags: ConsentFlags, command: Command): Promise<void> {
  const project = expectProject(command)
  const { root, scope } = project
  const { location } = storeAddress(command)
  switchesOf(location).expectOn(scope.project)
  const given = await wiringOf(command)
  // Here `--models` only chooses the download. It is not written to the hosts, so they follow the
  // store's setting, which can change.
  const isChoice = ({ name, value }: Flag): boolean =>
    name === '--models' &&
    choiceFileOf(location) !== undefined &&
    (value === 'off' || presetNamed(value) !== undefined)
  const wiring = { ...given, flags: given.flags.filter((flag) => !isChoice(flag)) }
  const targets = targetsToConnect(root, command)
  const edits = editsFor(targets, wiring)
  const found = survey(root, isServer(location))

  const where = isServer(location) ? ', on the server, where others may read it' : ''
  aside(
    command,
    paragraph(
      `For the memory of ${describeScope(scope)}${where}:`,
      indented(describeFound(found)),
      '\n',
    ),
  )
  const diffs = describeDiffs(edits.map(preview))
  if (diffs) aside(command, `${diffs}\n`)
  if (!flags.yes && !process.stdin.isTTY)
    command.error('error: nothing was changed, since there is no terminal to ask in. Add --yes.')
  if (!flags.yes && !(await agrees('Do this, and keep the memory up to date from now on?'))) return

  const changes: FileChange[] = []
  for (const edit of edits) changes.push(reportFailure(await apply(edit)))
  const aboutModel = await offerModel(command, { isSetUp: true, yes: flags.yes })
  const { added, problems } = await fill(project, command)
  problems.forEach(warn)
  const hosts = targets
    .map(({ host }) => host.name)
    .filter((name) => !changes.some((one) => one.host === name && one.error))
  const notes = [...notesOn(targets, wiring), ...(aboutModel ? [aboutModel] : [])]
  show(command, { scope, found, added, hosts, changes, notes }, () =>
    paragraph(
      ...describeDone(changes),
      hosts.length > 0
        ? `Connected: ${hosts.join(', ')}. It takes effect at the next start.`
        : 'No host was connected here. To name one: asknown connect HOST',
      describeAdded(added),
      ...notes,
      'To see them: asknown list. To erase everything from one source: asknown forget --ref REF',
    ),
  )
}

/** Skips hosts that the plugin or the project's own files already connect, since each hook would run twice. */
function targetsToConnect(root: string, command: Command): HostTarget[] {
  return targetsOf(knownHosts(root), [], command).filter(
    ({ host }) =>
      isInstalled(host) &&
      !hasPlugin(host.user) &&
      !connectionsOf(host).some((files) => files === host.project),
  )
}

function survey(root: string, onlyTracked: boolean): Found {
  const head = git(root, 'rev-parse', '--verify', 'HEAD')
  const { records, notes, ofHosts } = documentsOf(root, { onlyTracked })
  const openCode = new OpenCodeStore()
  try {
    return {
      commits: head ? historySince(root, head).inputs.length : 0,
      conversations: onlyTracked ? 0 : pastConversations(root, openCode).length,
      records: records.length,
      notes: notes.length,
      ofHosts: ofHosts.length,
      shared: sharedFilesIn(root).length,
    }
  } finally {
    openCode.close()
  }
}

function fill(project: Project, command: Command): Promise<CatchUp> {
  const { root, scope, following } = project
  const wasOff = wasOffFor(
    switchesOf(storeAddress(command).location),
    scope.project,
    () => scope.project,
  )
  return withHandles(command, async (as, store) => {
    following.setFollows(root, true)
    // Read the history again, since a shallow clone may have been deepened.
    following.update(() => ({ heads: [] }))
    const done = await catchUp(await workspaceOf(project, as, store), following, {
      conversations: { wasOff },
    })
    await unlessFault(embedPending(store))
    return done
  })
}

function describeFound(found: Found): string {
  return columns(
    Object.entries(SOURCES).map(([name, [label, ref]]) => [
      label,
      String(found[name as keyof Found]),
      `saved with ${ref}`,
    ]),
  )
}

function describeAdded({ commits, conversations, documents, shared }: CatchUp['added']): string {
  const all = memories(commits + conversations + documents + shared)
  return `Added ${all}: ${commits} from commits, ${conversations} from conversations, ${documents} from records and notes, and ${shared} shared.`
}
