import * as z from 'zod'
import { groupBy, idsOf, unique } from '../../model/collections.ts'
import type { PlainMessage } from '../../model/conversation/messages.ts'
import { type Message, toPlainMessage } from '../../model/conversation/messages.ts'
import { OMISSIONS } from '../../model/conversation/omissions.ts'
import { wordsOf } from '../../model/conversation/storable.ts'
import { AsknownError } from '../../model/errors.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import { memoryId } from '../../model/ids.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Told, UserProfile } from '../../model/statements/told.ts'
import { Analyser } from '../../model/text/analysis.ts'
import { isLight, isSmallTalk } from '../../model/text/light-words.ts'
import { toQuery } from '../../model/text/telling-parts.ts'
import { together } from '../../model/together.ts'
import { countUpTo, listOf } from '../../model/validation.ts'
import { keepingOffsetOf } from '../../model/zone.ts'
import { isPresent } from '../../storage/memory/old-versions.ts'
import { theseShelves } from '../../storage/memory/shelf-choice.ts'
import { operation } from '../gate/operation.ts'
import { bundle } from './bundle.ts'
import { compose } from './compose.ts'
import { factLinesOf, notesOfUser, statementsOf, toldBy, toldByFacts } from './profile-lines.ts'
import { deliver, lookFor, type ProfileReader, input as recallInput } from './recall.ts'

/** The most keys of the user, and the most memories of importance 5, that are read. */
const MOST = { keys: 60, vital: 20 }

/** A message with fewer content words than this may be an answer, so the turns before it are searched too. */
const FEW_WORDS = 3

const input = recallInput.omit({ query: true, inPrompt: true }).extend({
  messages: listOf(z.custom<Message>(), LIMITS.batch),
  /** How many memories relevant to the conversation, besides the profile. Default 3. */
  limit: countUpTo(LIMITS.recallItems).default(3),
  /** The token budget for `Bundle.text`. Default 1,000, at most 200,000. */
  tokens: countUpTo(LIMITS.recallTokens).default(1000),
  /** Default: true, so only memories above the relevance floor are returned. */
  unasked: z.boolean().default(true),
  /** Whether the bundle starts with the user's profile. Default: true. */
  profile: z.boolean().default(true),
  /** The ids of memories to put first, for as long as they are in use. */
  pin: listOf(memoryId, LIMITS.recallItems).default([]),
})
export type RecallForOptions = Omit<z.input<typeof input>, 'messages'>

export const recallFor = operation({
  name: 'recallFor',
  summary: 'Find what the next call of a model should know',
  args: ['messages', '...'],
  permission: 'read',
  input: keepingOffsetOf('askedAt', input),
  output: bundle,
  async run({ messages, profile, pin, ...request }, call) {
    const recent = messages.slice(-LIMITS.pageItems).map(toPlainMessage)
    const unreadable = recent.find(({ leftOut }) => leftOut)?.leftOut
    const [query = '', ...earlier] = queriesIn(recent)
    if (query === '' && unreadable)
      throw new AsknownError('INVALID_INPUT', `messages: ${OMISSIONS[unreadable].message}`)
    // Include tool results, which `capture` may have stored as turns.
    const inPrompt = recent.flatMap((one) => [wordsOf(one), ...one.content.map(({ text }) => text)])
    const own = await lookFor(call, { ...request, query, inPrompt }, toldOfUser(pin, profile))
    const all = [own]
    for (const query of earlier) all.push(await lookFor(call, { ...request, query, inPrompt }))

    const found = {
      ...own,
      candidates: all.flatMap(({ candidates }) => candidates),
      items: [
        ...firstOfEach(
          all.flatMap(({ items }) => items),
          ({ id }) => id,
        ),
      ].slice(0, request.limit),
      facts: firstOfEach(
        all.flatMap(({ facts }) => facts),
        ({ subject, key }) => `${subject} ${key}`,
      ),
    }
    const userProfile = new UserProfile(own.told)
    const wanted = userProfile.ranked.filter(
      ({ lasting, line }) =>
        (profile || lasting === Infinity) && line.cites.some((id) => !request.known.includes(id)),
    )
    return deliver(call, request, found, compose(found, userProfile, wanted, request.tokens))
  },
})

/** The user's last message. If it says little, also the two messages before it. */
function queriesIn(messages: readonly PlainMessage[]): string[] {
  const spoken = messages.flatMap((one) => {
    const words = one.role === 'user' || one.role === 'assistant' ? wordsOf(one) : ''
    return words === '' ? [] : { role: one.role, words }
  })
  const upToUser = spoken.slice(0, spoken.findLastIndex(({ role }) => role === 'user') + 1)
  const [last = '', ...before] = upToUser
    .slice(-3)
    .reverse()
    .map(({ words }) => toQuery(words))
  const telling = new Analyser()
    .terms(last)
    .filter(({ text, stop }) => !stop && !isLight(text) && !isSmallTalk(text))
  return telling.length < FEW_WORDS ? [last, ...before] : [last]
}

function firstOfEach<T>(all: readonly T[], nameOf: (one: T) => string): T[] {
  return [...groupBy(all, nameOf).values()].map(([first]) => first)
}

function toldOfUser(pin: readonly string[], withProfile: boolean): ProfileReader {
  return async (read, shelves) => {
    const { call, tables, bounds } = read
    const subject = defaultSubject(call.caller.scope)
    const isNow = isPresent(tables.state, bounds.moment)
    const [keys, vital, statements, notes] = await together([
      tables.selections.keysOf(shelves, subject, {
        knownAt: bounds.moment.knownAt,
        limit: MOST.keys,
        isPresent: isNow,
      }),
      withProfile
        ? tables.selections.agesOf(theseShelves(await tables.shelves.byIds(shelves)), {
            kinds: [],
            orImportance: 5,
            limit: MOST.vital,
            withoutOldVersions: isNow,
          })
        : [],
      statementsOf(read, shelves, subject),
      withProfile ? notesOfUser(read, shelves) : [],
    ])
    const stored = await tables.memories.byIds(unique([...pin, ...idsOf(vital)]))
    // An external text must not pin itself by its importance.
    const pinned = stored.flatMap(({ memory }) =>
      pin.includes(memory.id) || memory.origin !== 'external' ? memory : [],
    )
    const told = await together([
      toldBy(read, pinned, () => ({ topic: 'self', lasting: Infinity })),
      factLinesOf(read, subject, keys).then((lines) => toldByFacts(read, lines)),
    ])
    const isPinned = ({ line }: Told): boolean => pinned.some(({ id }) => id === line.id)
    const isQuoted = ({ turns }: Told): boolean =>
      statements.some((one) => one.turns[0] === turns[0])
    return [
      ...told.flat(),
      ...[...statements, ...notes.filter((one) => !isQuoted(one))].filter((one) => !isPinned(one)),
    ]
  }
}
