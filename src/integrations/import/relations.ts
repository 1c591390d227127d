import { isRefusal } from '../../model/errors.ts'
import type { Scope } from '../../model/scope.ts'
import type { Relationship, SourceEntry } from '../formats/source.ts'
import { type ImportTarget, memoriesIn } from './target.ts'

interface End {
  /** Undefined if the record was imported before under another label, since the store does not return its id then. */
  memory: string | undefined
  isNew: boolean
  scope: Scope
  observedAt: unknown
}

/** Relates memories by the ids that their source gave them. */
export class Relations {
  readonly #ends = new Map<string, End>()
  readonly #target: ImportTarget

  /** The target must have access to every scope that the import writes to. */
  constructor(target: ImportTarget) {
    this.#target = target
  }

  note({ id, input }: SourceEntry, end: Omit<End, 'observedAt'>): void {
    if (id !== undefined) this.#ends.set(id, { ...end, observedAt: input.observedAt })
  }

  /** Returns whether the relation is now in the store. Idempotent. */
  async make({ from, type, to }: Relationship): Promise<boolean> {
    const [start, end] = [this.#ends.get(from), this.#ends.get(to)]
    if (!start || !end) return false
    const wasMadeBefore = !start.isNew && !end.isNew && !(start.memory && end.memory)
    if (wasMadeBefore) return true
    start.memory ??= await this.#find(from, start)
    end.memory ??= await this.#find(to, end)
    if (!start.memory || !end.memory) return false
    try {
      await this.#target.relate(start.memory, type, end.memory)
      return true
    } catch (error) {
      if (isRefusal(error)) return false
      throw error
    }
  }

  async #find(id: string, { scope, observedAt: since }: End): Promise<string | undefined> {
    if (!(since instanceof Date)) return undefined
    const until = new Date(since.getTime() + 1)
    for await (const item of memoriesIn(this.#target, scope, { since, until }))
      if (item.ref?.endsWith(`#${id}`)) return item.id
    return undefined
  }
}
