import { createReadStream, lstatSync, realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { unique } from '../../model/collections.ts'
import { FORMATS } from '../formats/formats.ts'
import { SourceFile } from '../formats/source-file.ts'
import { filesIn } from '../git/git.ts'
import { entriesOf } from '../hosts/folders.ts'
import { memoryFoldersOf } from '../hosts/own-memory.ts'
import { importInto, type Workspace } from './workspace.ts'

const RECORDS =
  /(?:^|\/)\.?(?:adrs?|decisions|(?:architectur(?:e|al)[-_])?decision[-_](?:records|log))\/.+\.md$/i
const NOTES =
  /^(?:docs?\/)?(?:\.?notes\/.+|(?:dev[-_]?)?notes|decisions|gotchas|learnings|lessons(?:[-_]learned)?|conventions|architecture)\.md$/i

/** These list or shape the others, or belong to another project. */
const NO_NOTES =
  /template|(?:^|\/)(?:readme|index)\.md$|(?:^|\/)(?:node_modules|vendor|third[-_]party|fixtures|testdata)\//i

const MOST_BYTES = 2 ** 20
const MOST_FILES = 1000

/** The labels of a project's documents: a path from its root, or for a host's own notes an absolute one. */
export interface Documents {
  records: string[]
  notes: string[]
  ofHosts: string[]
}

/** Files of instructions, such as `AGENTS.md`, are not among them, since hosts load those by themselves. A team's server gets `onlyTracked` files. */
export function documentsOf(root: string, { onlyTracked }: { onlyTracked: boolean }): Documents {
  const files = filesIn(root, '--cached', ...(onlyTracked ? [] : (['--others'] as const))).filter(
    (path) => !NO_NOTES.test(path),
  )
  // A link in a repository could lead to any file of this machine.
  const isOwn = (path: string): boolean =>
    isPlainFile(resolve(root, path)) &&
    realpathSync(resolve(root, path)) === resolve(realpathSync(root), path)
  const matching = (pattern: RegExp): string[] =>
    unique(files.filter((path) => pattern.test(path)))
      .filter(isOwn)
      .slice(0, MOST_FILES)
  return {
    records: matching(RECORDS),
    notes: matching(NOTES).filter((path) => !RECORDS.test(path)),
    ofHosts: memoryFoldersOf(root)
      .flatMap((folder) => entriesOf(folder))
      .filter((path) => path.endsWith('.md') && isPlainFile(path)),
  }
}

/** Makes the memories of a label those of its file, or withdraws them. Gives how many were added. */
export async function applyDocument(
  workspace: Workspace,
  label: string,
  { isGone }: { isGone: boolean },
): Promise<number> {
  const source = {
    ...FORMATS.markdown,
    label,
    origin: isAbsolute(label) ? 'agent' : 'tool',
  } as const
  if (isGone) return (await importInto(workspace, source, [])).stored
  const path = resolve(workspace.root, label)
  const file = await SourceFile.open(createReadStream(path), path)
  try {
    return (await importInto(workspace, source, FORMATS.markdown.read(file))).stored
  } finally {
    await file.close()
  }
}

function isPlainFile(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats?.isFile() === true && stats.size <= MOST_BYTES
}
