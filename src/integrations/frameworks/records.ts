import { hash } from 'node:crypto'
import type { Handle } from '../../core/handle/handle.ts'
import type { ListOptions } from '../../core/read/list.ts'
import type { WriteResult } from '../../core/write/results.ts'
import { keyBy } from '../../model/collections.ts'
import { AsknownError } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { itemsOf } from '../../model/page.ts'
import type { Item } from '../../model/standing/item.ts'
import { STANDINGS, stands, statusInWords, waits } from '../../model/standing/standing.ts'
import { type Removal, remove } from './removal.ts'

export type RecordPath = readonly string[]

export interface NewRecord {
  path: RecordPath
  /** Must include the path, or two records with the same text would be deduplicated. */
  text: string
}

const STANDING = STANDINGS.filter(stands)

/**
 * Texts at paths, for frameworks that expect to overwrite and delete. Each version is a memory that
 * replaces the last, with the path in its `ref`. Each scope has records of its own. The Python
 * package stores them in the same way.
 */
export class Records {
  readonly #memory: Handle
  readonly #collection: string

  constructor(memory: Handle, collection: string) {
    this.#memory = memory
    this.#collection = collection
  }

  async get(path: RecordPath): Promise<Item | undefined> {
    return (await this.#standingAt(path))[0]
  }

  /** The record at a path and those below it, newest first. */
  under(path: RecordPath): Promise<Item[]> {
    return this.#list({ ref: this.#prefixOf(path), standings: STANDING }).then(newestOfEach)
  }

  /** The last versions of the records under a path that were deleted by retraction. */
  deletedUnder(path: RecordPath): Promise<Item[]> {
    return this.#list({ ref: this.#prefixOf(path), standings: ['retracted'] })
  }

  /** The ids of the records relevant to a query, best first, with their scores. */
  async scores(path: RecordPath, query: string): Promise<Map<string, number>> {
    const { items } = await this.#memory.recall(query, {
      ref: this.#prefixOf(path),
      limit: LIMITS.recallItems,
      tokens: LIMITS.recallTokens,
    })
    return new Map(items.map(({ id, score }) => [id, score]))
  }

  /** Saves the records in one commit. If two writers race, the later wins, and the next write retracts the other version. */
  async put(records: readonly NewRecord[]): Promise<WriteResult[]> {
    const earlier: Item[][] = []
    for (const { path } of records) earlier.push(await this.#standingAt(path))
    const results = await this.#memory.rememberAll(
      records.map(({ path, text }, at) => {
        const [last] = earlier[at] ?? []
        const metadata = { created: last ? createdOf(last) : preciseNow() }
        const ref = this.#refOf(path)
        return { text, ref, metadata, kind: 'document', origin: 'agent', replaces: last?.id }
      }),
    )
    const held = results.find(({ standing, queued }) => waits(standing) && !queued)
    if (held) {
      const cause = `Memory ${held.id} is ${statusInWords(held)}.`
      throw new AsknownError('FORBIDDEN', `${cause} It takes effect if an owner accepts it.`)
    }
    for (const [at, { path }] of records.entries()) await this.#expectOwn(results[at], path)
    const overtaken = earlier.flatMap((versions) => versions.slice(1))
    await remove(this.#memory, overtaken, 'retract')
    return results
  }

  /** Erasing removes every version. Retracting affects only the current one. */
  async delete(path: RecordPath, how: Removal): Promise<void> {
    const versions =
      how === 'erase' ? this.#list({ ref: this.#refOf(path) }) : this.#standingAt(path)
    await remove(this.#memory, await versions, how)
  }

  /**
   * Fails if the store deduplicated the record against one at another path that differs only in white
   * space or Unicode form.
   */
  async #expectOwn(result: WriteResult | undefined, path: RecordPath): Promise<void> {
    if (result?.outcome !== 'duplicate' || (await this.get(path))) return
    const cause = `It differs from memory ${result.id} only in white space or Unicode form.`
    throw new AsknownError('CONFLICT', `${cause} Give it another name.`)
  }

  #standingAt(path: RecordPath): Promise<Item[]> {
    return this.#list({ ref: this.#refOf(path), standings: STANDING })
  }

  #list(options: ListOptions): Promise<Item[]> {
    return listOwn(this.#memory, options)
  }

  /** Path segments are hashed, since a name may contain the separator, or look like a secret and be redacted. */
  #prefixOf(path: RecordPath): string {
    const digest = (name: string) => hash('sha256', name).slice(0, 32)
    return [this.#collection, ...path.map(digest)].join('#')
  }

  /** Adds a terminator, since a `ref` filter also matches longer refs, such as `a#b` for `a`. */
  #refOf(path: RecordPath): string {
    return `${this.#prefixOf(path)}#.`
  }
}

/** All matching memories in exactly the handle's scope, newest first. */
export async function listOwn(memory: Handle, options: ListOptions): Promise<Item[]> {
  const page = { ...options, exactScope: true, limit: LIMITS.pageItems }
  const items: Item[] = []
  for await (const item of itemsOf((next) => memory.list({ ...page, ...next }))) items.push(item)
  return items
}

/** When a record's first version was written, in milliseconds with a fraction that breaks ties. */
export function createdOf({ metadata }: Item): number {
  return Number(metadata.created)
}

function preciseNow(): number {
  return performance.timeOrigin + performance.now()
}

function newestOfEach(items: readonly Item[]): Item[] {
  const newest = keyBy(items.toReversed(), ({ ref }) => ref)
  return items.filter((item) => newest.get(item.ref) === item)
}
