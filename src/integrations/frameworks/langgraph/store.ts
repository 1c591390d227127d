import {
  BaseStore,
  InMemoryStore,
  type ListNamespacesOperation,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchOperation,
  type Item as StoreItem,
} from '@langchain/langgraph'
import * as z from 'zod'
import { keyBy } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { escaped } from '../../../model/json.ts'
import type { Item } from '../../../model/standing/item.ts'
import { toQuery } from '../../../model/text/telling-parts.ts'
import { AdapterLink, type AdapterOptions, type AdapterStep, type MemorySource } from '../link.ts'
import { createdOf, Records } from '../records.ts'
import { type Removal, type RemovalOptions, removalIn } from '../removal.ts'

export interface StoreOptions extends AdapterOptions, RemovalOptions {}

const entry = z.object({
  namespace: z.array(z.string()),
  key: z.string(),
  value: z.custom<StoreItem['value']>(),
})

interface Entry {
  /** The id of the entry's memory. */
  id: string
  stored: StoreItem
}

interface Found extends StoreItem {
  score?: number | undefined
}

/**
 * A LangGraph store. A function in place of a handle is given the namespace of each operation, or
 * as much of its start as is known.
 *
 * @example
 * graph.compile({ store: new AsknownStore(([user]) => memoryOf(user)) })
 */
export class AsknownStore extends BaseStore {
  readonly #link: AdapterLink<string[]>
  readonly #removal: Removal

  constructor(memory: MemorySource<string[]>, options: StoreOptions = {}) {
    super()
    this.#link = new AdapterLink(memory, options)
    this.#removal = removalIn(options)
  }

  /** As in LangGraph's own store, reads see none of the batch's writes, and a key's last write wins. */
  async batch<Op extends Operation[]>(operations: Op): Promise<OperationResults<Op>> {
    const results: unknown[] = []
    for (const operation of operations) results.push(await this.#read(operation))
    const puts = operations.filter((operation) => 'value' in operation)
    const last = keyBy(puts, ({ namespace, key }) => JSON.stringify([namespace, key]))
    for (const put of last.values()) await this.#write(put)
    return results as OperationResults<Op>
  }

  async #read(operation: Operation): Promise<unknown> {
    if ('value' in operation) return null
    if ('namespacePrefix' in operation) return (await this.#search(operation)) ?? []
    if (!('key' in operation)) return (await this.#namespaces(operation)) ?? []
    const { namespace, key } = operation
    const item = await this.#use('read', namespace, (records) => records.get([...namespace, key]))
    return item ? toStoreItem(item) : null
  }

  #write({ namespace, key, value }: PutOperation): Promise<unknown> {
    const path = [...namespace, key]
    return this.#use('write', namespace, async (records) => {
      // Apply LangGraph's validation of namespace labels now. Otherwise a later search would fail on an invalid label.
      await new InMemoryStore().batch([{ namespace, key, value }])
      if (value === null) return records.delete(path, this.#removal)
      const fields = `"namespace":[${namespace.map(quoted)}],"key":${quoted(key)}`
      return records.put([{ path, text: `{${fields},"value":${JSON.stringify(value)}}` }])
    })
  }

  #search({ query, ...operation }: SearchOperation): Promise<Found[] | undefined> {
    const { namespacePrefix: prefix, offset = 0, limit = 10 } = operation
    return this.#use('read', prefix, async (records) => {
      const { replica, entries } = await replicate(records, prefix)
      const [matches = []] = await replica.batch([{ ...operation, offset: 0, limit: entries.size }])
      const found = matches.map(({ value }) => entries.get(value) as Entry)
      if (!query?.trim()) return found.slice(offset, offset + limit).map(({ stored }) => stored)

      const scores = await records.scores(prefix, toQuery(query))
      const ranked = found.map(({ id, stored }) => ({ ...stored, score: scores.get(id) }))
      return ranked.sort((a, b) => (b.score ?? 0) - (a.score ?? 0)).slice(offset, offset + limit)
    })
  }

  #namespaces(operation: ListNamespacesOperation): Promise<string[][] | undefined> {
    const path = operation.matchConditions?.find(({ matchType }) => matchType === 'prefix')?.path
    const prefix = (path ?? []).slice(0, [...(path ?? []), '*'].indexOf('*'))
    return this.#use('read', prefix, async (records) => {
      const { replica } = await replicate(records, prefix)
      return (await replica.batch([operation]))[0]
    })
  }

  #use<T>(step: AdapterStep, namespace: string[], work: (records: Records) => Promise<T>) {
    return this.#link.use(step, namespace, (memory) => work(new Records(memory, 'langgraph')))
  }
}

/**
 * Loads the entries under a prefix into LangGraph's `InMemoryStore`, so that filters, wildcards and
 * order behave exactly as they do there. `entries` maps each value back to its memory.
 */
async function replicate(
  records: Records,
  prefix: string[],
): Promise<{ replica: InMemoryStore; entries: Map<object, Entry> }> {
  const live = new Set(await records.under(prefix))
  const ever = [...live, ...(await records.deletedUnder(prefix))]
    .sort((a, b) => createdOf(a) - createdOf(b))
    .map((item) => ({ id: item.id, stored: toStoreItem(item), isLive: live.has(item) }))
  const standing = ever.filter(({ isLive }) => isLive)
  const replica = new InMemoryStore()
  // A namespace keeps the position that its first key gave it, even after that key is deleted.
  await replica.batch(ever.map(({ stored }) => ({ ...stored, value: null })))
  await replica.batch(standing.map(({ stored }) => stored))
  return { replica, entries: keyBy(standing, ({ stored }) => stored.value) }
}

/** Escapes unusual labels, since the store treats texts that differ only in white space or Unicode form as duplicates. */
function quoted(label: string): string {
  const isNormal = label === label.normalize('NFKC').replace(/\s+/g, ' ')
  return isNormal ? JSON.stringify(label) : escaped(JSON.stringify(label), /[^!-~]/g)
}

function toStoreItem(item: Item): StoreItem {
  const createdAt = new Date(createdOf(item))
  return { ...read(item), createdAt, updatedAt: new Date(item.recordedAt) }
}

function read({ id, text }: Item): z.output<typeof entry> {
  try {
    return entry.parse(JSON.parse(text))
  } catch (cause) {
    const remedy = 'Correct it to JSON with a namespace, a key and a value, or erase it.'
    throw new AsknownError('CORRUPT', `Memory ${id} is no entry of a store. ${remedy}`, { cause })
  }
}
