import { keyBy } from '../../model/collections.ts'
import { isOpen, type Mark } from '../../model/marks/marks.ts'
import type { Outline } from '../../model/memory/memory.ts'
import { type Status, stands } from '../../model/standing/standing.ts'
import { trueStart } from '../../model/timekeeping.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { admitted } from '../lookup/admitted.ts'
import { assess } from '../lookup/standing-inputs.ts'
import type { Ranked } from './ranking.ts'
import type { Bounds } from './search.ts'

/** A memory that passes the scope, time and filter checks. */
export interface Examined {
  memory: Outline
  status: Status
  /** The marks that contest it, newest first. */
  challenges: Mark[]
  /** The ids of what it depends on. */
  needs: string[]
  /** The ids of what it depends on, supports or refines. */
  links: string[]
  /** The ids of the newer memories that may disagree with it, newest first. */
  rivals: string[]
}

/**
 * Decides which ranked memories can be delivered. Standing is computed here and never stored, since a late claim would
 * have to rewrite its fact's whole timeline. The cost is that a memory with superseded claims is dropped only as the
 * ranking is walked, and so still counts in the BM25 statistics.
 */
export class DeliveryFilter {
  readonly #call: Call
  readonly #tables: Tables
  readonly #bounds: Bounds

  constructor(call: Call, tables: Tables, bounds: Bounds) {
    this.#call = call
    this.#tables = tables
    this.#bounds = bounds
  }

  /** Keeps the order. A challenge is replaced by the memory that it contests. `withText` also loads the texts. */
  async sift(
    candidates: readonly Ranked[],
    { withText }: { withText: boolean },
  ): Promise<(Examined & { ranked: Ranked })[]> {
    const { memories, marks } = this.#tables
    const { filter } = this.#bounds
    const seqs = candidates.map(({ seq }) => seq)
    const examined = await this.#examine(
      withText
        ? memories.bySeqs(seqs, filter).then((stored) => stored.map(({ memory }) => memory))
        : memories.outlines('seq', seqs, filter),
      marks.onSeqs(seqs),
    )
    const challengers = examined.filter(({ status }) => status.reason?.cause === 'challenge')
    const made = await this.#tables.marks.find(
      'other',
      challengers.map(({ memory }) => memory.id),
    )
    const challenges = made.filter((mark) => isOpen(mark, this.#bounds.moment))
    const contested = await this.deliverable(challenges.map(({ memory }) => memory))
    const bySeq = keyBy(examined, ({ memory }) => memory.seq)
    return candidates.flatMap((ranked) => {
      const found = bySeq.get(ranked.seq)
      if (!found) return []
      const targets = contested.filter((target) =>
        target.challenges.some(({ other }) => other === found.memory.id),
      )
      return [found, ...targets].filter(isDeliverable).map((hit) => ({ ...hit, ranked }))
    })
  }

  async deliverable(ids: readonly string[]): Promise<Examined[]> {
    return (await this.examined(ids)).filter(isDeliverable)
  }

  /** Like `deliverable`, but keeps memories of any form and standing. */
  async examined(ids: readonly string[]): Promise<Examined[]> {
    if (ids.length === 0) return []
    const { memories, marks } = this.#tables
    const outlines = memories.outlines('id', ids, this.#bounds.filter)
    return this.#examine(outlines, marks.find('memory', ids))
  }

  async #examine(...reads: [Promise<Outline[]>, Promise<Mark[]>]): Promise<Examined[]> {
    const [found, marks] = await together(reads)
    const { clearance, moment } = this.#bounds
    const { setbacks } = this.#tables.state.timekeeping
    const begun = found.filter((memory) => trueStart(setbacks, memory) <= moment.validAt)
    const memories = await admitted(this.#tables, clearance, begun)
    const assessment = await assess(this.#call, this.#tables, memories, moment, marks)
    return memories.map((memory) => ({
      memory,
      status: assessment.statusOf(memory),
      challenges: assessment.challengesTo(memory),
      needs: assessment.dependenciesOf(memory),
      links: assessment.linkedFrom(memory, ['depends_on', 'supports', 'refines']),
      rivals: assessment.rivalsOf(memory),
    }))
  }
}

/** A quote is delivered as its facts, beside its turn. Templates and episodes are not knowledge. */
function isDeliverable({ memory, status: { standing } }: Examined): boolean {
  if (memory.form && memory.form.type !== 'procedure') return false
  return stands(standing) || (standing === 'superseded' && memory.kind === 'turn')
}
