import type { AnchorTarget, Sighting } from './anchor.ts'

/** Where a file may have moved since a commit. */
export interface Successors {
  /** The new name, if git detects a rename. */
  renamed: string | undefined
  /** The files that are new since the commit, with `renamed` first. */
  candidates: string[]
}

export interface Commit {
  id: string
  subject: string
}

/** How a file or a symbol has changed since its sighting. */
export interface Edits {
  /** Newest first. None if the change is not committed. */
  commits: Commit[]
  before: string
  after: string
}

/**
 * The files of one working tree, as seen by one call. Paths are relative to the repository's root. Anything outside the
 * repository, even through a symlink, is treated as missing.
 */
export interface Checkout {
  /** The repository's name, which all clones and worktrees share. */
  repository(): string
  commit(): string | undefined
  /** Undefined if no branch is checked out. */
  branch(): string | undefined
  /** Resolves a file name against the caller's folder, and then against the root. */
  locate(name: string): string | undefined
  /** As `locate`, for a folder or a glob that has files. */
  locateArea(name: string): string | undefined
  has(path: string): boolean
  /** Any one file in a folder or a glob that git does not ignore. */
  fileIn(area: string): string | undefined
  /** Whether a name leads out of the repository. */
  isOutside(name: string): boolean
  /** The digest of the file or the symbol, ignoring line endings. Undefined if the target does not exist. */
  digestOf(target: AnchorTarget): Promise<string | undefined>
  /** Like `digestOf`, but also ignores comments and formatting. */
  codeDigestOf(target: AnchorTarget): Promise<string | undefined>
  /** The declaration around a line, or else the file. Undefined if the file has no such line. */
  targetAt(path: string, line: number): Promise<AnchorTarget | undefined>
  successorsOf(path: string, since: string | undefined): Successors
  /** Undefined if git has no version to compare with. `now` is where the target lies today. */
  editsSince(sighting: Sighting, now: AnchorTarget): Promise<Edits | undefined>
}

/** Undefined for a folder that is in no repository. */
export type CheckoutFinder = (folder: string) => Checkout | undefined
