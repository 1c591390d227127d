import { groupBy } from '../../../model/collections.ts'
import { type Memory, sourceOf } from '../../../model/memory/memory.ts'
import { TOPIC_TRAITS, type Topic } from '../../../model/memory/topics.ts'
import type { Subject } from '../../../model/statements/subject.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { inheritedMarks } from '../../lookup/inheritance.ts'

const REFERS_BACK = /\b(?:s?he|him|his|hers?|they|them|their|it|its|that|this)\b/i

type TopicsOf = (memory: Memory) => Topic[]

/** Decides which quotes outlive the forgetting of a subject. In doubt, a quote goes. */
export class Sparing {
  readonly #subject: Subject
  readonly #topicsOf: TopicsOf
  readonly #ended: ReadonlySet<string>

  private constructor(subject: Subject, topicsOf: TopicsOf, ended: ReadonlySet<string>) {
    this.#subject = subject
    this.#topicsOf = topicsOf
    this.#ended = ended
  }

  static async among(
    tables: Tables,
    memories: readonly Memory[],
    { subject, topicsOf }: { subject: Subject; topicsOf: TopicsOf },
  ): Promise<Sparing> {
    // A quote that is out of use only through its turn would come back once the turn's marks are erased.
    const ended = (await inheritedMarks(tables, memories)).filter(({ lifted }) => !lifted)
    return new Sparing(subject, topicsOf, new Set(ended.map(({ memory }) => memory)))
  }

  /**
   * The matched memories, the turns that they quote, and those turns' other quotes that may be on the subject.
   * After "I have diabetes. I take insulin. I live in Lyon.", only Lyon survives "my diabetes".
   */
  withTheirTurns(all: readonly Memory[], matched: ReadonlySet<string>): Memory[] {
    const turnOf = (memory: Memory): string => sourceOf(memory)?.id ?? memory.id
    const byTurn = groupBy(
      all.filter(({ id }) => matched.has(id)),
      turnOf,
    )
    return all.filter((memory) => {
      const matches = byTurn.get(turnOf(memory))
      return matches && !this.#isApart(memory, matches.filter(sourceOf))
    })
  }

  /**
   * An answer goes with the reply that asked for it, as "How far along are you?" does after "I am pregnant".
   * But the allergy in "Lovely dog! Any allergies?" is too important to go with the dog.
   */
  sparesAnswer(answer: Memory, matches: readonly Memory[]): boolean {
    const isVital = (memory: Memory): boolean =>
      this.#topicsOf(memory).some((topic) => TOPIC_TRAITS[topic].worth === 1)
    const quotes = matches.filter(sourceOf)
    return (
      isVital(answer) &&
      !quotes.some(isVital) &&
      !REFERS_BACK.test(answer.text) &&
      this.#isApart(answer, quotes)
    )
  }

  /** With no matching quote, the subject's topic is unknown, so no quote is known to be on another. */
  #isApart(quote: Memory, matches: readonly Memory[]): boolean {
    const topics = this.#topicsOf(quote)
    const differs = (match: Memory): boolean =>
      !quote.text.includes(match.text) &&
      !this.#topicsOf(match).some((topic) => topics.includes(topic))
    return (
      sourceOf(quote)?.kind === 'turn' &&
      matches.length > 0 &&
      matches.every(differs) &&
      !this.#ended.has(quote.id) &&
      !this.#subject.touches(quote.text)
    )
  }
}
