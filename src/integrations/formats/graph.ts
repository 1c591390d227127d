import { groupBy } from '../../model/collections.ts'
import { RELATION_TYPES } from '../../model/marks/relation.ts'
import { bare } from './fields.ts'
import type { Relationship, UncheckedInput } from './source.ts'

export interface Edge {
  from: string
  type: string
  to: string
}

const TYPES = new Map(RELATION_TYPES.map((type) => [bare(type), type])).set(
  'contradiction',
  'contradicts',
)

/** The relations between the rows of another product's database. */
export class Graph {
  /** The edges whose type maps to one of our relation types. */
  readonly relationships: Relationship[] = []
  readonly #others: ReadonlyMap<string, readonly Edge[]>
  readonly #successors = new Map<string, string>()

  constructor(edges: Iterable<Partial<Edge>>) {
    const others: Edge[] = []
    const met = new Set<string>()
    for (const { from, type: written = 'related_to', to } of edges) {
      const type = TYPES.get(bare(written))
      const key = JSON.stringify([from, type ?? written, to])
      if (from === undefined || to === undefined || from === to || met.has(key)) continue
      met.add(key)
      if (type) this.relationships.push({ from, type, to })
      else others.push({ from, type: written, to })
      if (type === 'supersedes') this.#successors.set(to, from)
    }
    this.#others = groupBy(others, ({ from }) => from)
  }

  successorOf(id: string): string | undefined {
    return this.#successors.get(id)
  }

  /** A row's other relations as metadata, such as `related_to: "4 9"`. */
  fieldsOf(id: string): UncheckedInput {
    const byType = groupBy(this.#others.get(id) ?? [], ({ type }) => type)
    return Object.fromEntries(
      [...byType].map(([type, edges]) => [type, edges.map(({ to }) => to).join(' ')]),
    )
  }
}
