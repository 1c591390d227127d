import { placeOf } from '../../model/memory/passage.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { storedForms } from '../../model/secrets/redaction.ts'
import type { Item } from '../../model/standing/item.ts'
import { stands, waits } from '../../model/standing/standing.ts'
import type { SourceEntry, UncheckedInput } from '../formats/source.ts'
import { likenessOf } from './target.ts'

export type ImportedVersion = Pick<
  Item,
  'id' | 'text' | 'ref' | 'private' | 'validUntil' | 'standing' | 'anchors' | 'tags'
> & {
  page: number | undefined
  /** An import replaced or withdrew this version, so a later import may restore it. False if a person did. */
  mayReturn: boolean
}

/** The actor for an import's withdrawals, so that a later import can distinguish them from a person's. */
export const withdrawerFor = (actor: string): string => `${actor}:import`

/** What earlier imports of one source have left in one scope. */
export class EarlierImports {
  readonly #byLikeness = new Map<string, ImportedVersion>()
  readonly #byRef = new Map<string | undefined, ImportedVersion>()
  readonly #refs = new Map<string | undefined, string | undefined>()
  readonly #unmet = new Map<string, ImportedVersion>()
  readonly #takenBack = new Set<string>()
  readonly #patterns: readonly SecretPattern[]

  constructor(patterns: readonly SecretPattern[]) {
    this.#patterns = patterns
  }

  /** Memories must come newest first. */
  add(item: Item): void {
    const { id, text, ref, validUntil, standing, reason, actor, anchors, tags } = item
    const mayReturn =
      (reason?.cause === 'withdrawn' && reason.actor === withdrawerFor(actor)) ||
      (reason?.cause === 'replaced' && this.#refs.get(reason.memory) === ref)
    const version = {
      id,
      text,
      ref,
      validUntil,
      standing,
      anchors,
      tags,
      private: item.private,
      page: placeOf(item)?.page,
      mayReturn,
    }
    const likeness = likenessOf(text, ref)
    if (!this.#byLikeness.has(likeness)) this.#byLikeness.set(likeness, version)
    if (!this.#byRef.has(ref)) this.#byRef.set(ref, version)
    if (stands(standing) || waits(standing)) this.#unmet.set(id, version)
    this.#refs.set(id, ref)
  }

  /** The newest version with an input's text. */
  twinOf({ text, ref }: UncheckedInput): ImportedVersion | undefined {
    if (this.#refs.size === 0 || typeof text !== 'string') return undefined
    const find = (stored: string) => this.#byLikeness.get(likenessOf(stored, String(ref)))
    return find(text) ?? storedForms(text, this.#patterns).map(find).find(Boolean)
  }

  /** Records a passage that a person retracted or replaced, under any label. */
  addTakenBack({ text }: Item): void {
    this.#takenBack.add(likenessOf(text, undefined))
  }

  wasTakenBack({ text }: UncheckedInput): boolean {
    if (this.#takenBack.size === 0 || typeof text !== 'string') return false
    const has = (stored: string): boolean => this.#takenBack.has(likenessOf(stored, undefined))
    return has(text) || storedForms(text, this.#patterns).some(has)
  }

  newestAt({ ref }: UncheckedInput): ImportedVersion | undefined {
    return this.#byRef.get(String(ref))
  }

  /** Marks a memory as still present in the source. */
  meet(id: string): void {
    this.#unmet.delete(id)
  }

  get hasUnmet(): boolean {
    return this.#unmet.size > 0
  }

  /** The memories that are in effect or pending but have not been found in the source, oldest first. */
  unmet(): ImportedVersion[] {
    return [...this.#unmet.values()].reverse()
  }
}

/** Whether an input with the same text as `version` also has the same end date, page, anchors, tags and privacy. */
export function isUnchanged(
  version: ImportedVersion,
  input: UncheckedInput,
  { hasEnded, input: own }: SourceEntry,
): boolean {
  const until = input.validUntil instanceof Date ? input.validUntil.toISOString() : undefined
  const hasTurnedPrivate = input.private === true && !version.private
  const hasSameEnd = hasEnded ? version.validUntil !== undefined : until === version.validUntil
  const { anchors = [], metadata } = input as Partial<Pick<Item, 'anchors' | 'metadata'>>
  const hasSamePlace =
    placeOf({ metadata })?.page === version.page &&
    anchors.every((one) => version.anchors.includes(one))
  const noted = placeOf({ metadata }) ? ((own.tags ?? []) as string[]) : []
  const hasItsTags = noted.every((tag) => version.tags.includes(tag))
  return !version.mayReturn && hasSameEnd && hasSamePlace && hasItsTags && !hasTurnedPrivate
}
