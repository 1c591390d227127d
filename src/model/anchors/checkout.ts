import type { AnchorTarget, Sighting } from './anchor.ts'

/** Where a file may have gone since a commit. */
export interface Successors {
  /** What git takes for its new name. */
  renamed: string | undefined
  /** The files that are new, that one first. */
  candidates: string[]
}

export interface Commit {
  id: string
  subject: string
}

/** What has happened to a file or a symbol since it was vouched for. */
export interface Edits {
  /** Newest first. None if the change is not committed. */
  commits: Commit[]
  before: string
  after: string
}

/**
 * The files of one working tree, as one call finds them. A path is from the repository's root, and
 * what lies outside it, also through a link, is taken not to exist.
 */
export interface Checkout {
  /** Its name, which all clones and worktrees share. */
  repository(): string
  commit(): string | undefined
  /** Undefined if none is checked out. */
  branch(): string | undefined
  /** The path of the file that a name means in the caller's folder, or else at the root. */
  locate(name: string): string | undefined
  /** As `locate`, for a folder or a glob that has files. */
  locateArea(name: string): string | undefined
  has(path: string): boolean
  /** A file of a folder or a glob, if it has any that git does not ignore. */
  fileIn(area: string): string | undefined
  /** Whether a name leads out of the repository. */
  isOutside(name: string): boolean
  /** Of the file or the symbol, whatever its line ends. Undefined if there is none. */
  digestOf(target: AnchorTarget): Promise<string | undefined>
  /** As `digestOf`, whatever its comments and layout. */
  codeDigestOf(target: AnchorTarget): Promise<string | undefined>
  /** The declaration around a line, or else the file. Undefined if the file has no such line. */
  targetAt(path: string, line: number): Promise<AnchorTarget | undefined>
  successorsOf(path: string, since: string | undefined): Successors
  /** Undefined if git has no version to compare with. `now` is where the target lies today. */
  editsSince(sighting: Sighting, now: AnchorTarget): Promise<Edits | undefined>
}

/** Undefined for a folder that is in no repository. */
export type CheckoutFinder = (folder: string) => Checkout | undefined
