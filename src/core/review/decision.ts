import { idsOf, unique } from '../../model/collections.ts'
import type { Claim } from '../../model/facts/claim.ts'
import type { Hold, Lifting, Mark, NewMark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import type { Instant } from '../../model/time.ts'
import type { OutcomeType } from '../../model/trust/score.ts'
import type { StoredMemory } from '../../storage/memory/memory-row.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { spareOtherWriters } from '../marks/hand-over.ts'
import { addMarks } from '../marks/marking.ts'
import { signed } from '../marks/signed.ts'
import { signatureOf } from '../write/claims.ts'
import { textDigest, valueDigest } from '../write/rejections.ts'
import { type Case, casesOf, isOwnWord, orderOf } from './cases.ts'

const PROPOSALS: readonly unknown[] = [
  'challenge',
  'narrower_source',
  'refused_origin',
  'external',
  'inferred',
  'proposed',
] satisfies Hold[]

/** Applies a verdict to one case, inside a commit. Each verdict returns the outcome, if any, for the writer's trust. */
export class ReviewDecision {
  readonly case: Case
  /** Set by a verdict that grants a move to all projects. The caller performs the move. */
  grantsMove = false
  readonly #call: Call
  readonly #tables: Tables
  readonly #stored: StoredMemory
  /** The author and time fields of the verdict's marks. */
  readonly #signed: Pick<NewMark, 'actor' | 'origin' | 'at'>

  constructor(call: Call, tables: Tables, stored: StoredMemory, found: Case, now: Instant) {
    this.case = found
    this.#call = call
    this.#tables = tables
    this.#stored = stored
    this.#signed = signed(call, now)
  }

  /** `spared` are the ids in `against` that stay in use. */
  async accept(spared: readonly string[]): Promise<OutcomeType | undefined> {
    const { questions } = this.case
    const granted = questions.filter((mark) => !mark.other || !spared.includes(mark.memory))
    await this.#dropRetries()
    await this.#close(granted, 'accepted')
    this.grantsMove = granted.some(({ type }) => type === 'move')
    await this.#close(
      questions.filter((mark) => !granted.includes(mark)),
      'coexisting',
    )
    await this.#forgive()
    await addMarks(
      this.#tables,
      granted.flatMap((question) => this.#changeFor(question) ?? []),
    )
    await spareOtherWriters(this.#call, this.#tables)
    return this.#isOwnWord() ? 'confirmed' : undefined
  }

  async reject(): Promise<OutcomeType | undefined> {
    const { memory, questions } = this.case
    await this.#dropRetries()
    await this.#close(questions, 'rejected')
    // A memory is not to blame for what someone else proposed about it.
    if (!this.#isOwnWord()) return undefined
    await addMarks(this.#tables, [{ ...this.#signed, type: 'reject', memory: memory.id }])
    await this.#tables.rejections.insert(memory.id, await this.#digests())
    // A declined proposal does not lower the writer's trust.
    return questions.some(({ question }) => PROPOSALS.includes(question?.reason))
      ? undefined
      : 'rejected'
  }

  async coexist(): Promise<OutcomeType | undefined> {
    await this.#dropRetries()
    await this.#close(this.case.questions, 'coexisting')
    await this.#forgive()
    return this.#isOwnWord() ? 'confirmed' : undefined
  }

  #isOwnWord(): boolean {
    return isOwnWord(this.case.questions[0], this.case.memory)
  }

  #changeFor({ type, memory: target, other }: Mark): NewMark | undefined {
    const { memory, against } = this.case
    if (type === 'hold' || type === 'move') return undefined
    if (type !== 'replace' && type !== 'conflict')
      return { ...this.#signed, type, memory: target, other }
    const earlier = against.find(({ id }) => id === target) as Outline
    const [old, next] = type === 'conflict' ? orderOf(memory, earlier) : [earlier, memory]
    return {
      ...this.#signed,
      type: 'replace',
      memory: old.id,
      other: next.id,
      from: next.validFrom,
    }
  }

  #close(questions: readonly Mark[], outcome: Lifting['outcome']): Promise<void> {
    const { at, actor } = this.#signed
    return this.#tables.marks.lift(questions, { at, outcome, actor })
  }

  #isHeld(): boolean {
    return this.case.questions.some(({ type }) => type === 'hold')
  }

  /** Once a reviewer accepts a text or a value, its earlier rejection no longer sends writes to review. */
  async #forgive(): Promise<void> {
    if (this.#isHeld()) await this.#tables.rejections.remove('digest', await this.#digests())
  }

  /** The digests of the memory's text and disputed values. Values that the other side shares are left out. */
  async #digests(): Promise<string[]> {
    const { keys, caller } = this.#call
    const { id, scope, text } = this.#stored.memory
    const digestsOf = (claims: readonly Claim[]): string[] =>
      claims.map((claim) => valueDigest(keys, scope, claim))
    const claims = await this.#tables.claims.find('memory', [id])
    const held = claims.filter((claim) => claim.held)
    const others = this.case.against.map((other) => other.id)
    const agreed = digestsOf(await this.#tables.claims.find('memory', others))
    const values = digestsOf(held.length > 0 ? held : claims).filter((one) => !agreed.includes(one))
    return unique([textDigest(keys, caller.tenant, scope, text), ...values])
  }

  /** A replacement is never deduplicated, so a retried one is queued twice. One verdict settles both. */
  async #dropRetries(): Promise<void> {
    if (!this.#isHeld() || this.case.against.length === 0) return
    const { memories } = this.#tables
    const twins = await memories.withDigests([this.#stored.filing.digest])
    const ids = (await memories.outlines('seq', twins)).map(({ id }) => id)
    const claims = await this.#tables.claims.find('memory', ids)
    const asked = ({ memory, against }: Case): string =>
      signatureOf(claims.filter((claim) => claim.memory === memory.id)) + idsOf(against)
    const retries = [...(await casesOf(this.#call, this.#tables, ids)).values()].filter(
      (other) => other.memory.id !== this.case.memory.id && asked(other) === asked(this.case),
    )
    const questions = retries.flatMap((other) => other.questions)
    await this.#close(questions, 'dropped')
  }
}
