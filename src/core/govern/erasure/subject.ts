import { chunks, groupBy, idSetOf, idsOf, unique } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Claim } from '../../../model/facts/claim.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Memory } from '../../../model/memory/memory.ts'
import { sourceOf, statementOf } from '../../../model/memory/memory.ts'
import type { Topic } from '../../../model/memory/topics.ts'
import { TOPIC_TRAITS } from '../../../model/memory/topics.ts'
import type { LocalScope } from '../../../model/scope.ts'
import { scopeKey } from '../../../model/scope.ts'
import { Subject } from '../../../model/statements/subject.ts'
import { tellsOfChange, topicOfKey } from '../../../model/statements/words.ts'
import { filled, prose } from '../../../model/validation.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import { withinScope } from './scope.ts'
import { Sparing } from './sparing.ts'

export const subject = filled(prose(LIMITS.valueBytes))

export interface OnSubject {
  /** The turns with their replies, the notes and facts, and their earlier versions. */
  ids: string[]
  /** The quotes that cite those turns, but are on other topics, and are kept. */
  spared: Memory[]
}

/** All that one user has said on a subject. */
export async function memoriesOn(
  tables: Tables,
  scope: LocalScope,
  words: string,
): Promise<OnSubject> {
  const subject = new Subject(words)
  if (scope.user === undefined)
    throw new AsknownError(
      'INVALID_INPUT',
      'subject: forgetting a subject needs a user, and the scope has none. Name the user.',
    )
  if (subject.isEmpty)
    throw new AsknownError(
      'INVALID_INPUT',
      'subject: it has no word to search for. Say what is to be forgotten, such as "my diabetes".',
    )

  const all = await memoriesOfUser(tables, scope)
  const claims = await tables.claims.find(
    'memory',
    all.flatMap(({ id, claimCount }) => (claimCount > 0 ? id : [])),
  )
  const byMemory = groupBy(claims, ({ memory }) => memory)
  const topicsOf = (memory: Memory): Topic[] =>
    [
      statementOf(memory)?.topic ?? [],
      (byMemory.get(memory.id) ?? []).map(({ key }) => topicOfKey(key)),
    ].flat()
  const claimed = (memory: Memory): string[] =>
    (byMemory.get(memory.id) ?? []).map(({ key, value }) => `${key} ${value ?? ''}`)
  const named = all.filter(
    (memory) =>
      subject.isIn([memory.text, ...claimed(memory)].join('\n')) ||
      topicsOf(memory).some((topic) => subject.topics.includes(topic)),
  )
  const matched = new Set(idsOf(named))
  const sparing = await Sparing.among(tables, all, { subject, topicsOf })
  const found = (): Memory[] => sparing.withTheirTurns(all, matched)

  // "I've moved" supersedes earlier statements about their home. Erase those too, or they would become current again.
  for (const change of found().filter(({ text }) => tellsOfChange(text))) {
    const single = topicsOf(change).filter((topic) => TOPIC_TRAITS[topic].isSingle)
    for (const memory of all)
      if (memory.seq < change.seq && topicsOf(memory).some((topic) => single.includes(topic)))
        matched.add(memory.id)
  }
  const latest = idSetOf(found())
  for (const id of await earlierValues(tables, claims, latest)) matched.add(id)
  for (const id of await replacedBy(tables, [...latest])) matched.add(id)
  const citersOf = async (ids: Iterable<string>): Promise<Memory[]> => {
    const citations = await tables.citations.findStated('cited', [...ids])
    const citing = new Set(citations.map(({ citing }) => citing))
    return all.filter((memory) => sourceOf(memory) && citing.has(memory.id))
  }
  // An answer to a reply has a reply of its own.
  for (let size = 0; size < matched.size; ) {
    size = matched.size
    const replies = repliesTo(all, idSetOf(found()))
    const answers = (await citersOf(replies)).filter((one) => !sparing.sparesAnswer(one, named))
    for (const id of [...replies, ...idsOf(answers)]) matched.add(id)
  }

  const ids = idSetOf(found())
  return { ids: [...ids], spared: (await citersOf(ids)).filter(({ id }) => !ids.has(id)) }
}

/** The user's memories, oldest first. Documents are excluded, since the user did not say them. */
async function memoriesOfUser(tables: Tables, scope: LocalScope): Promise<Memory[]> {
  const seen = (await tables.shelves.inReach({ scope, within: false, private: true })).filter(
    (shelf) => shelf.scope.user === scope.user,
  )
  const filed = [
    ...(await withinScope(tables, scope)),
    ...(await tables.memories.filings('shelf', idsOf(seen))),
  ]
  const all: Memory[] = []
  for (const some of chunks(unique(idsOf(filed)), LIMITS.pageItems))
    all.push(...(await tables.memories.byIds(some)).map(({ memory }) => memory))
  return all
    .filter(
      ({ kind, form, scope: { user = scope.user } }) =>
        kind !== 'document' && (!form || form.type === 'quote') && user === scope.user,
    )
    .sort((a, b) => a.seq - b.seq)
}

/** The memories that claim the same values as the `found` memories, or earlier values of the same facts. */
async function earlierValues(
  { definitions }: Tables,
  claims: readonly Claim[],
  found: ReadonlySet<string>,
): Promise<string[]> {
  const own = claims.filter(({ memory }) => found.has(memory))
  const manyValued = (await definitions.named(unique(own.map(({ key }) => key))))
    .filter(({ many }) => many)
    .map(({ key }) => key)
  const isVersion = (other: Claim, claim: Claim): boolean =>
    other.fact === claim.fact &&
    (other.value === claim.value || (!manyValued.includes(claim.key) && other.seq < claim.seq))
  return claims
    .filter((other) => own.some((claim) => isVersion(other, claim)))
    .map(({ memory }) => memory)
}

/** The memories that these replaced, transitively. */
async function replacedBy({ marks }: Tables, ids: readonly string[]): Promise<string[]> {
  const found = new Set<string>()
  for (let edge = ids; edge.length > 0; ) {
    const replacements = (await marks.find('other', edge)).filter(
      (mark) => mark.type === 'replace' && !mark.question && !mark.lifted,
    )
    edge = replacements.map(({ memory }) => memory).filter((id) => !found.has(id))
    for (const id of edge) found.add(id)
  }
  return [...found]
}

/** The assistant and tool turns that follow each of these turns, up to the user's next turn. */
function repliesTo(all: readonly Memory[], ids: ReadonlySet<string>): string[] {
  const threads = groupBy(
    all.filter(({ kind }) => kind === 'turn'),
    ({ scope, thread }) => `${scopeKey(scope)} ${thread}`,
  )
  return [...threads.values()].flatMap((turns) => {
    let isAnswering = false
    return turns.flatMap(({ id, speaker }) => {
      if (speaker === 'assistant' || speaker === 'tool') return isAnswering ? id : []
      isAnswering = ids.has(id)
      return []
    })
  })
}
