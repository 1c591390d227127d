import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Sighting } from '../../model/anchors/anchor.ts'
import { type AnchorTarget, nameOf } from '../../model/anchors/anchor.ts'
import { isGlob, matcherOf } from '../../model/anchors/area.ts'
import type { Checkout, Edits, Successors } from '../../model/anchors/checkout.ts'
import { LIMITS } from '../../model/limits.ts'
import { pathWithin } from '../machine/path-within.ts'
import { codeDigestOf, contentDigestOf, textOf } from './digests.ts'
import { editsSince } from './edits.ts'
import { branchAt, filesIn, git, rootAround } from './git.ts'
import { projectAround } from './project.ts'
import { Renames } from './renames.ts'

export function checkoutAround(given: string): Checkout | undefined {
  const folder = realPathOf(given)
  const root = folder && rootAround(folder)
  return root ? new GitCheckout(root, folder) : undefined
}

class GitCheckout implements Checkout {
  readonly #root: string
  readonly #folder: string
  readonly #digests = new Map<string, Promise<string | undefined>>()
  readonly #presence = new Map<string, boolean>()
  readonly #renames: Renames
  #files: string[] | undefined
  #repository: string | undefined
  #head: { commit: string | undefined } | undefined

  constructor(root: string, folder: string) {
    this.#root = root
    this.#folder = folder
    this.#renames = new Renames(root)
  }

  repository(): string {
    this.#repository ??= projectAround(this.#root, { pin: false }) ?? this.#root
    return this.#repository
  }

  commit(): string | undefined {
    this.#head ??= { commit: git(this.#root, 'rev-parse', '--verify', 'HEAD') }
    return this.#head.commit
  }

  branch(): string | undefined {
    return branchAt(this.#root)
  }

  locate(name: string): string | undefined {
    return this.#meaningsOf(name)
      .map((file) => this.#pathOfFile(file))
      .find(Boolean)
  }

  locateArea(name: string): string | undefined {
    const meanings = this.#meaningsOf(name)
    const folders = meanings.flatMap((file) => this.#pathOf(realPathOf(file) ?? file) ?? [])
    const globs = !isGlob(name) ? [] : name.includes('/') ? folders : [name]
    return [...folders.map((path) => `${path}/`), ...globs].find((area) => this.fileIn(area))
  }

  has(path: string): boolean {
    const isThere =
      this.#presence.get(path) ?? this.#pathOfFile(join(this.#root, path)) !== undefined
    this.#presence.set(path, isThere)
    return isThere
  }

  fileIn(area: string): string | undefined {
    this.#files ??= filesIn(this.#root, '--cached', '--others')
    const isInside = matcherOf(area)
    return this.#files.find((path) => isInside(path) && this.has(path))
  }

  isOutside(name: string): boolean {
    const leadsOut = (file: string): boolean => !this.#pathOf(realPathOf(file) ?? file)
    return this.locate(name) === undefined && leadsOut(resolve(this.#folder, name))
  }

  digestOf(target: AnchorTarget): Promise<string | undefined> {
    return this.#digest(`text ${nameOf(target)}`, target, contentDigestOf)
  }

  codeDigestOf(target: AnchorTarget): Promise<string | undefined> {
    return this.#digest(`code ${nameOf(target)}`, target, codeDigestOf)
  }

  async targetAt(path: string, line: number): Promise<AnchorTarget | undefined> {
    const bytes = this.#read(path)
    const text = bytes && (await textOf(bytes, { path }))
    if (!text || line < 1 || line > text.trimEnd().split('\n').length) return undefined
    const symbol = await (await import('../code/symbols.ts')).symbolAt(line, text, path)
    return symbol && (await this.digestOf({ path, symbol })) ? { path, symbol } : { path }
  }

  successorsOf(path: string, since: string | undefined): Successors {
    return this.#renames.of(path, since)
  }

  editsSince(sighting: Sighting, target: AnchorTarget): Promise<Edits | undefined> {
    return editsSince(this.#root, sighting, { target, bytes: this.#read(target.path) })
  }

  async #digest(
    key: string,
    target: AnchorTarget,
    make: typeof contentDigestOf,
  ): Promise<string | undefined> {
    if (!this.#digests.has(key)) {
      const bytes = this.#read(target.path)
      this.#digests.set(key, Promise.resolve(bytes && make(bytes, target)))
    }
    return this.#digests.get(key)
  }

  #read(path: string): Buffer | undefined {
    const file = join(this.#root, path)
    try {
      const isReadable = this.has(path) && statSync(file).size <= LIMITS.anchoredFileBytes
      return isReadable ? readFileSync(file) : undefined
    } catch {
      // The file was just deleted, or this user may not read it.
      return undefined
    }
  }

  #meaningsOf(name: string): string[] {
    return [this.#folder, this.#root].map((from) => resolve(from, name.replaceAll('\\', '/')))
  }

  #pathOfFile(file: string): string | undefined {
    const real = realPathOf(file)
    const path = real && this.#pathOf(real)
    return path && statSync(real, { throwIfNoEntry: false })?.isFile() ? path : undefined
  }

  /** Git's own folder counts as outside. */
  #pathOf(file: string): string | undefined {
    const path = pathWithin(this.#root, file)
    return path === undefined || path.split('/').includes('.git') ? undefined : path || '.'
  }
}

function realPathOf(path: string): string | undefined {
  return existsSync(path) ? realpathSync.native(path) : undefined
}
