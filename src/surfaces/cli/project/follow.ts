import { join } from 'node:path'
import type { Command } from 'commander'
import { rootAround } from '../../../integrations/git/git.ts'
import { labelOf } from '../../../integrations/import/label.ts'
import { unique } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { aside, warn } from '../output/output.ts'
import { type Backend, storeAddress, withHandles, withTenant } from '../store/session.ts'
import { followingsIn, switchesOf } from '../store/store-folder.ts'
import { type As, type Project, projectHere, workspaceOf } from './workspace.ts'

/** Before a command reads, imports whatever a pull, a commit or an edit has changed in the project. */
export async function followHere(command: Command): Promise<void> {
  const project = projectHere(command, 'read')
  if (!project?.following.isBehind(project.root)) return
  if (!switchesOf(storeAddress(command).location).isOn(project.scope.project)) return
  await withHandles(command, (as, store) => follow(project, as, store))
}

/** A failure is only a warning, and never fails the command. */
export async function follow(project: Project, as: As, store: Backend): Promise<void> {
  const { catchUp } = await import('../../../integrations/project/catch-up.ts')
  const { removalInWords } = await import('../../../integrations/project/shared.ts')
  try {
    const { removed, problems } = await catchUp(
      await workspaceOf(project, as, store),
      project.following,
    )
    for (const line of [...removed.map(removalInWords), ...problems]) warn(line)
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
    warn(`The project's sources could not be read. ${error.message}`)
  }
}

/** After an erasure, deletes the shared files of what it erased, in every working tree that the store knows. */
export async function removeErasedFiles(command: Command): Promise<void> {
  stopReadingErased(command)
  const here = rootAround(process.cwd())
  const trees = followingsIn(storeAddress(command).location).flatMap((following) => {
    const { root, shared } = following.read()
    if (Object.keys(shared).length === 0) return []
    return unique([here, root]).flatMap((one) =>
      typeof one === 'string' ? { root: one, following } : [],
    )
  })
  if (trees.length === 0) return
  const { removalInWords, removeErased } = await import('../../../integrations/project/shared.ts')
  await withTenant(command, async (memory) => {
    for (const { root, following } of trees)
      for (const path of await removeErased(root, following, memory))
        aside(command, removalInWords(root === here ? path : join(root, path)))
  })
}

/** After `forget --ref`, stops importing that document. Otherwise its next edit would bring it back. */
function stopReadingErased(command: Command): void {
  const { ref, dryRun } = command.opts<{ ref?: string; dryRun?: boolean }>()
  const project =
    ref === undefined || dryRun || process.exitCode ? undefined : projectHere(command, 'read')
  if (!project || ref === undefined) return
  const { anywhere, local } = labelOf(ref)
  const label = [local?.path, anywhere, ref].find(
    (one) => one !== undefined && one in project.following.read().documents,
  )
  if (label)
    project.following.update(({ erased, documents: { [label]: _, ...documents } }) => ({
      documents,
      erased: [...erased, label],
    }))
}
