import { hash } from 'node:crypto'
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import * as z from 'zod'
import { SHARED_FOLDER } from '../../model/memory/refs.ts'
import { type Scope, scopeKey } from '../../model/scope.ts'
import { gitFolderOf } from '../git/git.ts'
import { entriesOf } from '../hosts/folders.ts'
import { SettingsFile } from '../machine/settings-file.ts'

const sharedFile = z.object({
  /** The file's digest when it was last read or written. */
  digest: z.string(),
  memory: z.string().optional(),
  /** The memory was shared from this store, and did not come from the file. */
  isOwn: z.boolean().optional(),
})
export type SharedFile = z.output<typeof sharedFile>

const progress = z.object({
  /** The git folders of the clones in which the user has run `init`. */
  clones: z.array(z.string()).default([]),
  /** The working tree that was last imported, and its `signatureOfTree` at that time. */
  root: z.string().optional(),
  signature: z.string().optional(),
  /** The latest commits up to which the history has been read. */
  heads: z.array(z.string()).default([]),
  /**
   * `documents` has the digest of each imported document, by label. `erased` lists labels that the user
   * erased, which are not imported again.
   */
  documents: z.record(z.string(), z.string()).default({}),
  erased: z.array(z.string()).default([]),
  /** Keyed by a hash of the file's path, since its name contains words from the memory. */
  shared: z.record(z.string(), sharedFile).default({}),
  /**
   * `readUntil` is the time up to which each working tree's conversations were read. `steps` counts the
   * steps read in each conversation.
   */
  readUntil: z.record(z.string(), z.number()).default({}),
  steps: z.record(z.string(), z.number()).default({}),
  /** The id of each conversation's last handoff, kept until the conversation is imported. */
  handoffs: z.record(z.string(), z.string()).default({}),
})
export type SourceProgress = z.output<typeof progress>

/**
 * How much of one project's sources a store has imported on this machine. It contains paths, ids and
 * digests, but no memory text.
 */
export class Following {
  readonly #file: SettingsFile<typeof progress>

  constructor(file: string) {
    this.#file = new SettingsFile(file, progress)
  }

  static of(folder: string, store: string, scope: Scope): Following {
    const name = keyOf(JSON.stringify([store, scope.tenant, scopeKey(scope)]))
    return new Following(join(folder, `project-${name}.json`))
  }

  static allIn(folder: string): Following[] {
    return entriesOf(folder).flatMap((file) =>
      /project-\w+\.json$/.test(file) ? new Following(file) : [],
    )
  }

  read(): SourceProgress {
    return this.#file.read()
  }

  update(change: (before: SourceProgress) => Partial<SourceProgress>): void {
    const before = this.read()
    this.#file.write({ ...before, ...change(before) })
  }

  follows(root: string): boolean {
    return this.#file.writtenAt !== undefined && this.read().clones.includes(cloneOf(root))
  }

  setFollows(root: string, follows: boolean): void {
    const own = cloneOf(root)
    this.update(({ clones }) => ({
      clones: [...clones.filter((one) => one !== own), ...(follows ? [own] : [])],
    }))
  }

  /**
   * Whether a commit, branch or file has changed since the last import. It does not run git, so a hook
   * can call it at every prompt.
   */
  isBehind(root: string): boolean {
    if (!this.follows(root)) return false
    const { signature, documents } = this.read()
    return signature !== signatureOfTree(root, Object.keys(documents))
  }
}

export function signatureOfTree(root: string, documents: readonly string[]): string {
  const git = gitFolderOf(root)
  const files = [
    join(git, 'HEAD'),
    join(git, 'logs', 'HEAD'),
    ...entriesOf(join(root, SHARED_FOLDER), { recursive: true }),
    ...documents
      .filter((label) => !isAbsolute(label))
      .sort()
      .map((label) => resolve(root, label)),
  ]
  return keyOf(files.map((path) => path + signatureOf(path)).join())
}

function signatureOf(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats ? `${stats.size}:${stats.mtimeMs}` : ''
}

export function conversationKey(host: string, id: string): string {
  return keyOf(host + id)
}

export function keyOf(text: string): string {
  return hash('sha256', text).slice(0, 32)
}

/** The git folder that all worktrees of a clone share. */
function cloneOf(root: string): string {
  const git = gitFolderOf(root)
  const common = join(git, 'commondir')
  return existsSync(common) ? resolve(git, readFileSync(common, 'utf8').trim()) : git
}
