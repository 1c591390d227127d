import { createReadStream, lstatSync, realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { unique } from '../../model/collections.ts'
import { FORMATS } from '../formats/formats.ts'
import type { SourceRecord } from '../formats/source.ts'
import { SourceFile } from '../formats/source-file.ts'
import { filesIn } from '../git/git.ts'
import { entriesOf } from '../hosts/folders.ts'
import { memoryFoldersOf } from '../hosts/own-memory.ts'
import { Importer } from '../import/importer.ts'
import { actorIn, originIn, type Workspace } from './workspace.ts'

const RECORDS =
  /(?:^|\/)\.?(?:adrs?|decisions|(?:architectur(?:e|al)[-_])?decision[-_](?:records|log))\/.+\.md$/i
const NOTES =
  /^(?:docs?\/)?(?:\.?notes\/.+|(?:dev[-_]?)?notes|decisions|gotchas|learnings|lessons(?:[-_]learned)?|conventions|architecture)\.md$/i

/** Indexes, templates, and files that belong to another project. */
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

/**
 * Finds a project's documents. Instruction files such as `AGENTS.md` are excluded, since hosts load those themselves.
 * `onlyTracked` is for a team server, which must receive neither untracked files nor the hosts' private notes.
 */
export function documentsOf(root: string, { onlyTracked }: { onlyTracked: boolean }): Documents {
  const files = filesIn(root, '--cached', ...(onlyTracked ? [] : (['--others'] as const))).filter(
    (path) => !NO_NOTES.test(path),
  )
  // A symbolic link in a repository could point to any file on this machine.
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
    ofHosts: (onlyTracked ? [] : memoryFoldersOf(root))
      .flatMap((folder) => entriesOf(folder))
      .filter((path) => path.endsWith('.md') && isPlainFile(path)),
  }
}

/** Syncs a label's memories with its file, or withdraws them if the file is gone. Returns how many were added. */
export async function applyDocument(
  workspace: Workspace,
  label: string,
  { isGone }: { isGone: boolean },
): Promise<number> {
  if (isGone) return importPassages(workspace, label, [])
  const path = resolve(workspace.root, label)
  const file = await SourceFile.open(createReadStream(path), path)
  try {
    return await importPassages(workspace, label, FORMATS.markdown.read(file))
  } finally {
    await file.close()
  }
}

async function importPassages(
  workspace: Workspace,
  path: string,
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
): Promise<number> {
  const { scope, bearer } = workspace
  const label = { anywhere: path }
  const importer = await Importer.start({
    as: (identity) => workspace.as(identity.actor, identity.scope),
    actor: actorIn(workspace),
    format: 'markdown',
    placement: { given: scope, working: scope, across: [] },
    label,
    defaults: {},
    dryRun: false,
    patterns: bearer && [],
  })
  const origin = originIn(workspace, isAbsolute(path) ? 'agent' : 'tool')
  await importer.read({ label, traits: { ...FORMATS.markdown, origin } }, records)
  return (await importer.finish()).stored
}

function isPlainFile(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats?.isFile() === true && stats.size <= MOST_BYTES
}
