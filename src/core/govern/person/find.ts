import * as z from 'zod'
import { idsOf, unique } from '../../../model/collections.ts'
import { reachOf } from '../../../model/identity.ts'
import { label, wordsIn } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { pageFields, toPage } from '../../../model/page.ts'
import { Analyser } from '../../../model/text/analysis.ts'
import { fromBestPassage, opening } from '../../../model/text/excerpt.ts'
import { mentionFinder } from '../../../model/text/mention.ts'
import { listOf } from '../../../model/validation.ts'
import type { Shelf } from '../../../storage/memory/shelves.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { deniedAmong } from '../../lookup/admitted.ts'
import { present } from '../../lookup/present.ts'
import { relative } from '../../lookup/relatives.ts'
import { pagesOf, storedPages, type WholeMemory } from '../../lookup/scan.ts'
import { withinScope } from '../erasure/scope.ts'
import { memoriesOf, request, restrictionsOf, scopeOf } from './request.ts'
import { suspectsOf } from './suspects.ts'

const TOKENS_SHOWN = 100

const input = request.pick({ user: true }).extend({
  /** The person's other names, e-mail addresses and phone numbers. `user` is always searched for. */
  names: listOf(label, LIMITS.tags).default([]),
  ...pageFields,
})
export type PersonFindOptions = Omit<z.input<typeof input>, 'user'>

const mention = relative.extend({
  /** Which of the names appear in the memory's text or other fields. */
  names: z.array(z.string()),
})
export type Mention = z.output<typeof mention>

const findings = z.object({
  /** How many memories are in their scope, and how many they wrote into wider ones. */
  own: z.int(),
  wrote: z.int(),
  /** Whether a restriction is in force, and how many more memories were confirmed for it. */
  restricted: z.boolean(),
  confirmed: z.int(),
  /** A page of the other memories that mention them, newest first, each with a passage. */
  items: z.array(mention),
  /** How many more matches were left out of this page, because a rule hides them from the caller. */
  withheld: z.int().optional(),
  cursor: z.string().optional(),
})
export type PersonFindings = z.output<typeof findings>

export const findPerson = operation({
  name: 'person.find',
  summary: 'Find the memories of and about a person',
  args: ['user', '...'],
  permission: 'govern',
  shows: true,
  input,
  output: findings,
  run: ({ user, names: given, limit, cursor }, call) =>
    call.read(async (tables) => {
      const names = unique([user, ...given])
      const theirs = await memoriesOf(call, tables, { user, ids: [] })
      const ownShelves = await tables.shelves.idsWithin(scopeOf(call, user))
      const own = await tables.memories.count(ownShelves)
      const known = new Set(idsOf(theirs))
      const { found, denied } = await mentions(call, tables, {
        names,
        known,
        cursor,
        count: limit + 1,
      })
      const page = found.slice(0, limit)
      const items = (await present(call, tables, page, call.present)).map((whole, at) =>
        mention.parse({ ...whole, names: page[at]?.names }),
      )
      call.record({ memories: idsOf(items) })
      const next = found.length > limit ? page.at(-1)?.memory.seq : undefined
      const restricted = restrictionsOf(call, user).length > 0
      const written = restricted
        ? (await withinScope(tables, scopeOf(call, user))).length
        : theirs.length
      const counts = { own, wrote: written - own, confirmed: theirs.length - written }
      const withheld = denied.filter((seq) => seq > (next ?? 0)).length
      return { ...counts, restricted, ...(withheld > 0 && { withheld }), ...toPage(items, next) }
    }),
})

interface Search {
  names: string[]
  known: ReadonlySet<string>
  cursor: number | undefined
  count: number
}

async function mentions(
  { caller, access }: Call,
  tables: Tables,
  { names, known, cursor, count }: Search,
): Promise<{ found: (WholeMemory & { names: string[] })[]; denied: number[] }> {
  const namesIn = mentionFinder(names)
  const terms = new Analyser().terms(names.join(' ')).map(({ text }) => text)
  const shelves = await tables.shelves.inReach(reachOf(caller))
  const found: (WholeMemory & { names: string[] })[] = []
  const denied: number[] = []
  for await (const page of pagesToRead(tables, shelves, { names, cursor })) {
    const unreadable = await deniedAmong(
      tables,
      access,
      page.map(({ memory }) => memory),
    )
    for (const stored of page) {
      const { memory } = stored
      const named = known.has(memory.id) ? [] : namesIn(wordsOf(stored))
      if (named.length === 0) continue
      if (unreadable.has(memory.id)) {
        denied.push(memory.seq)
        continue
      }
      const text = opening(fromBestPassage(memory.text, terms), TOKENS_SHOWN)
      if (found.push({ ...stored, memory: { ...memory, text }, names: named }) === count)
        return { found, denied }
    }
  }
  return { found, denied }
}

async function* pagesToRead(
  tables: Tables,
  shelves: readonly Shelf[],
  { names, cursor = Infinity }: Pick<Search, 'names' | 'cursor'>,
): AsyncGenerator<WholeMemory[]> {
  const ids = new Set(idsOf(shelves))
  const suspects = (await suspectsOf(tables, shelves, names))?.filter((seq) => seq < cursor)
  const pages = suspects
    ? pagesOf(tables, suspects)
    : storedPages(tables, undefined, Math.min(cursor, Number.MAX_SAFE_INTEGER))
  for await (const page of pages) yield page.filter(({ filing }) => ids.has(filing.shelf))
}

function wordsOf({ memory, claims }: WholeMemory): string {
  const { text, actor, speaker = '', thread = '', ref = '', tags, metadata } = memory
  const claimed = claims.map(({ subject, key, value = 'null', conditions }) => [
    subject,
    key,
    JSON.parse(value),
    conditions,
  ])
  return wordsIn([
    text,
    Object.values(memory.scope),
    actor,
    speaker,
    thread,
    ref,
    tags,
    metadata,
    claimed,
  ]).join('\n')
}
