import { statSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import type { Successors } from '../../model/anchors/checkout.ts'
import { filesIn, git } from './git.ts'

/** Each candidate is read, and perhaps parsed. */
const MOST_CANDIDATES = 100

const RENAME_OR_ADDITION = /R\d*\0([^\0]+)\0([^\0]+)\0|A\0([^\0]+)\0/gy

interface Changes {
  renamed: Map<string, string>
  added: string[]
}

/** Finds the files that were renamed or added in a working tree since a commit, including uncommitted changes. */
export class Renames {
  readonly #root: string
  readonly #changes = new Map<string | undefined, Changes>()
  #untracked: string[] | undefined

  constructor(root: string) {
    this.#root = root
  }

  of(path: string, since: string | undefined): Successors {
    const changes = this.#changes.get(since) ?? this.#changesSince(since)
    this.#changes.set(since, changes)
    const byGit = changes.renamed.get(path)
    const renamed = byGit && this.#hasContent(byGit) ? byGit : undefined
    const stem = (file: string): string => basename(file, extname(file))
    const alike = changes.added.filter((file) => stem(file) === stem(path))
    const others = changes.added.filter((file) => extname(file) === extname(path))
    const candidates = new Set([...(renamed ? [renamed] : []), ...alike, ...others])
    const first = [...candidates].slice(0, MOST_CANDIDATES)
    return { renamed, candidates: first.filter((file) => this.#hasContent(file)) }
  }

  /** All empty files are alike, so a new one is no sign of a rename. */
  #hasContent(file: string): boolean {
    try {
      return statSync(join(this.#root, file)).size > 0
    } catch {
      return false
    }
  }

  #changesSince(since: string | undefined): Changes {
    const changes = ['diff-index', '-z', '-M', '--name-status', '--diff-filter=AR']
    const diff = since && git(this.#root, ...changes, '--end-of-options', since, '--')
    this.#untracked ??= filesIn(this.#root, '--others')
    // A clone may lack the commit, and then any file may be the new one.
    const added = [
      ...this.#untracked,
      ...(diff === undefined ? filesIn(this.#root, '--cached') : []),
    ]
    const renamed = new Map<string, string>()
    for (const [, from, to = '', file = to] of (diff ?? '').matchAll(RENAME_OR_ADDITION)) {
      if (from) renamed.set(from, to)
      added.unshift(file)
    }
    return { renamed, added }
  }
}
