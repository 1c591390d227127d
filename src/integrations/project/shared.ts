import { lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Handle } from '../../core/handle/handle.ts'
import type { AnchorTarget } from '../../model/anchors/anchor.ts'
import { lineIn, targetOf } from '../../model/anchors/anchor.ts'
import { chunks, keyBy } from '../../model/collections.ts'
import { AsknownError, isRefusal, unlessRefused } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import type { MemoryInput } from '../../model/memory/memory-input.ts'
import { SHARED_FOLDER } from '../../model/memory/refs.ts'
import { itemsOf } from '../../model/page.ts'
import type { Item } from '../../model/standing/item.ts'
import { stands } from '../../model/standing/standing.ts'
import { checkoutAround } from '../git/checkout.ts'
import { git } from '../git/git.ts'
import { entriesOf } from '../hosts/folders.ts'
import { type Following, keyOf, type SharedFile } from './following.ts'
import { fileNameOf, readShared, spellShared } from './shared-file.ts'
import { FILLER, originIn, type Workspace } from './workspace.ts'

/** The files of shared memories, as paths from the root. Symbolic links are skipped, since they could point to any file. */
export function sharedFilesIn(root: string): string[] {
  if (hasLinkTo(root)) return []
  return entriesOf(join(root, SHARED_FOLDER), { recursive: true })
    .filter((path) => /(?<![\\/]readme)\.md$/i.test(path))
    .filter(
      (path) =>
        lstatSync(path).isFile() &&
        realpathSync(path) === join(realpathSync(root), relative(root, path)) &&
        lstatSync(path).size <= LIMITS.textBytes,
    )
    .map((path) => relative(root, path).replaceAll(sep, '/'))
}

/** Writes a memory into the repository, and returns the file's path. A successor reuses its shared predecessor's file. */
export function share(
  root: string,
  following: Following,
  item: Item,
  predecessors: readonly string[],
): string {
  if (hasLinkTo(root))
    throw new AsknownError('INVALID_INPUT', `${SHARED_FOLDER} is a link. Make it a folder.`)
  const { shared } = following.read()
  const isIts = (path: string): boolean =>
    [item.id, ...predecessors].includes(shared[keyOf(path)]?.memory ?? '')
  const path = sharedFilesIn(root).find(isIts) ?? `${SHARED_FOLDER}/${fileNameOf(item)}`
  const content = spellShared(item)
  mkdirSync(join(root, SHARED_FOLDER), { recursive: true })
  // Remove the file first, so that we never write through a symbolic link.
  rmSync(join(root, path), { force: true })
  writeFileSync(join(root, path), content)
  note(following, keyOf(path), {
    digest: digestOf(content),
    memory: item.id,
    isOwn: item.ref !== path,
  })
  following.update((before) => ({ root: before.root ?? root }))
  return path
}

/** Deletes the shared files whose memories have been erased, and returns their paths. */
export async function removeErased(
  root: string,
  following: Following,
  memory: Handle,
): Promise<string[]> {
  const { shared } = following.read()
  const idOf = (path: string): string | undefined => shared[keyOf(path)]?.memory
  const paths = sharedFilesIn(root).filter(idOf)
  const present = await itemsAmong(
    memory,
    paths.flatMap((path) => idOf(path) ?? []),
  )
  const removed: string[] = []
  for (const path of paths.filter((one) => !present.has(idOf(one) ?? ''))) {
    const isErased = await memory.get(idOf(path) ?? '').then(
      () => false,
      (error: unknown) => error instanceof AsknownError && error.code === 'ERASED',
    )
    if (!isErased) continue
    rmSync(join(root, path))
    // Each checkout of a branch with the file imported another version, so erase those too.
    await unlessRefused(memory.forget({ ref: path }))
    // Keep the digest, so that a copy on another branch is neither imported nor deleted again.
    note(following, keyOf(path), { digest: shared[keyOf(path)]?.digest ?? '' })
    removed.push(path)
  }
  return removed
}

/** Syncs the shared memories with the checked-out files. Returns how many were added, and why any file was skipped. */
export async function applyShared(
  workspace: Workspace,
  following: Following,
): Promise<{ added: number; problems: string[] }> {
  const { root } = workspace
  const memory = workspace.as(FILLER)
  const { shared } = following.read()
  const files = new Map(sharedFilesIn(root).map((path) => [keyOf(path), path]))
  const items = await itemsAmong(
    memory,
    Object.values(shared).flatMap((one) => one.memory ?? []),
  )
  const standing = (key: string): Item | undefined => {
    const item = items.get(shared[key]?.memory ?? '')
    return item && stands(item.standing) ? item : undefined
  }

  for (const key of Object.keys(shared).filter((one) => !files.has(one))) {
    const item = standing(key)
    // Do not retract the author's own memory on a branch that never had its file.
    if (!item || (shared[key]?.isOwn && !wasCommitted(root, key))) continue
    const isRenamed = [...files.values()].some((path) =>
      readFileSync(join(root, path), 'utf8').includes(item.id),
    )
    if (!isRenamed) await unlessRefused(memory.retract(item.id))
    note(following, key, undefined)
  }
  const result = { added: 0, problems: [] as string[] }
  for (const [key, path] of files) {
    const content = readFileSync(join(root, path), 'utf8')
    const digest = digestOf(content)
    if (shared[key]?.digest === digest) continue
    try {
      const file = await readShared(content)
      // The file may have been both renamed and edited.
      const formerKey =
        Object.keys(shared).find((one) => !files.has(one) && shared[one]?.memory === file.id) ?? ''
      const { isNew, ...taken } = await takeIn(
        workspace,
        path,
        file,
        standing(key) ?? standing(formerKey),
      )
      note(following, key, { digest, ...taken })
      result.added += Number(isNew)
    } catch (error) {
      if (!isRefusal(error)) throw error
      if (error.code !== 'ERASED') result.problems.push(`${path} is left out. ${error.message}`)
    }
  }
  return result
}

async function takeIn(
  workspace: Workspace,
  path: string,
  { id, input }: Awaited<ReturnType<typeof readShared>>,
  earlier: Item | undefined,
): Promise<Omit<SharedFile, 'digest'> & { isNew: boolean }> {
  const memory = workspace.as(FILLER)
  const original =
    (earlier && earlier.id !== id) || id === undefined
      ? undefined
      : (await itemsAmong(memory, [id])).get(id)
  if (original && stands(original.standing) && isAsShared(original, input) && !original.private)
    return { memory: original.id, isOwn: true, isNew: false }

  const request = {
    ...input,
    origin: originIn(workspace, input.origin ?? 'tool'),
    ref: path,
    replaces: earlier?.id,
  }
  const result = await memory.remember({
    ...request,
    anchors: await presentAmong(workspace.root, input.anchors ?? []),
  })
  if (!stands(result.standing)) return { memory: earlier?.id ?? result.id, isNew: false }
  if (!earlier && result.outcome === 'stored') await unlessRefused(memory.compare(result.id))
  return {
    memory: result.id,
    isOwn: result.outcome !== 'stored',
    isNew: result.outcome === 'stored',
  }
}

function isAsShared({ text, kind, importance, tags }: Item, input: MemoryInput): boolean {
  return isDeepStrictEqual(
    [text.trim(), kind, importance, tags],
    [input.text, input.kind, input.importance, input.tags],
  )
}

/** Drops anchors to files or symbols that this branch lacks. */
async function presentAmong(root: string, anchors: readonly string[]): Promise<string[]> {
  const checkout = checkoutAround(root)
  const present: string[] = []
  for (const name of anchors) {
    const { path: given, symbol }: AnchorTarget = lineIn(name) ?? targetOf(name)
    const path = checkout?.locate(given)
    if (path ? await checkout?.digestOf({ path, symbol }) : checkout?.locateArea(name))
      present.push(name)
  }
  return present
}

async function itemsAmong(memory: Handle, all: readonly string[]): Promise<Map<string, Item>> {
  const items: Item[] = []
  for (const ids of chunks(all, LIMITS.pageItems))
    for await (const item of itemsOf((page) =>
      memory.list({ ids, ...page, limit: LIMITS.pageItems }),
    ))
      items.push(item)
  return keyBy(items, ({ id }) => id)
}

function wasCommitted(root: string, key: string): boolean {
  const paths = git(
    root,
    'log',
    '--no-show-signature',
    '--format=',
    '--name-only',
    '--no-renames',
    '-z',
    'HEAD',
    '--',
    SHARED_FOLDER,
  )
  return (paths ?? '').split('\0').some((path) => keyOf(path.trim()) === key)
}

function note(following: Following, key: string, file: SharedFile | undefined): void {
  following.update(({ shared: { [key]: _, ...others } }) => ({
    shared: { ...others, ...(file && { [key]: file }) },
  }))
}

function hasLinkTo(root: string): boolean {
  return [dirname(SHARED_FOLDER), SHARED_FOLDER].some((path) =>
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink(),
  )
}

/** Git may check a file out with other line ends. */
function digestOf(content: string): string {
  return keyOf(content.replaceAll('\r\n', '\n'))
}

export function removalInWords(path: string): string {
  return `Deleted ${path}, whose memory is erased. Commit that. Git's history still has its text, as has every clone.`
}
