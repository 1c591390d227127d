import * as z from 'zod'
import { groupBy, idsOf, unique, unlessEmpty } from '../../model/collections.ts'
import { extentOf, type LeftOut, leftOut, whyLeftOut } from '../../model/export/extent.ts'
import { EXPORT_FORMAT, type ExportRecord } from '../../model/export/record.ts'
import { spellBlank, spellMark, spellMemory } from '../../model/export/spelling.ts'
import { blanksAfter } from '../../model/facts/blanks.ts'
import type { Claim } from '../../model/facts/claim.ts'
import { reachOf } from '../../model/identity.ts'
import { type Mark, outlivesOther } from '../../model/marks/marks.ts'
import type { Page } from '../../model/page.ts'
import { reaches } from '../../model/scope.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { citedIn } from '../../storage/memory/citations.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { admittedOf } from '../lookup/admitted.ts'
import { wholeMemories } from '../lookup/scan.ts'
import { withinPageBytes } from '../read/list.ts'
import { ExportFilter } from './filter.ts'

const PAGE = 500

/** An export's progress. `at` is when it began, and nothing later is included. */
interface Position {
  at: Instant
  after: string
  filter: ExportFilter
}

type Part = (
  call: Call,
  tables: Tables,
  position: Position,
) => Promise<{ items: ExportRecord[]; last?: string | number }>

/** Erasures come before memories, so that an import skips the memories that they cover. */
const PARTS: readonly Part[] = [definitions, erasures, memories]

const input = z.strictObject({
  /** From the previous page. */
  cursor: z
    .string()
    .regex(/^[012]:-?\d{1,16}:\w*:[01]$/, 'must be the cursor that the previous page returned')
    .optional(),
  /** Default: true only for a handle on the whole tenant. The cursor carries the choice to later pages. */
  includePrivate: z.boolean().optional(),
})
export type ExportOptions = z.input<typeof input>

export interface ExportPage extends Page<ExportRecord> {
  /** On the first page, unless the export is of the whole tenant with its private memories. */
  leftOut?: LeftOut
}

const output: z.ZodType<ExportPage> = z.object({
  items: z.array(z.custom<ExportRecord>()),
  cursor: z.string().optional(),
  leftOut: leftOut.optional(),
})

export const exportMemories = operation({
  name: 'export',
  summary: 'Export memories with their history',
  permission: 'govern',
  shows: true,
  input,
  output,
  run: ({ cursor, includePrivate }, call) =>
    call.read(async (tables, now): Promise<ExportPage> => {
      const [part, at, after = '', carried] = cursor?.split(':') ?? []
      const hasPrivate = carried === undefined ? includePrivate : carried === '1'
      const filter = new ExportFilter(call, tables, extentOf(call.caller.scope, hasPrivate))
      const privacy = Number(filter.extent.private)
      if (cursor === undefined) {
        const header = { format: EXPORT_FORMAT, type: 'export', at: toIso(now) } as const
        const first = { items: [header], cursor: `0:${now}::${privacy}` }
        return filter.isWhole ? first : { ...first, leftOut: await filter.leftOut() }
      }
      const read = PARTS[Number(part)] as Part
      const { items, last } = await read(call, tables, { at: Number(at), after, filter })
      const next = Number(part) + (last === undefined ? 1 : 0)
      // Fields that are absent are left out, as in any other result.
      const plain = JSON.parse(JSON.stringify(items))
      if (next === PARTS.length) return { items: [...plain, { type: 'end' }] }
      return { items: plain, cursor: `${next}:${at}:${last ?? ''}:${privacy}` }
    }),
})

async function definitions(
  _: Call,
  tables: Tables,
  { at, after, filter }: Position,
): ReturnType<Part> {
  const later = (await tables.definitions.within({}))
    .filter(({ seq, recordedAt }) => seq > Number(after) && recordedAt <= at)
    .sort((a, b) => a.seq - b.seq)
  if (later.length === 0) return { items: [] }
  const unhash = await filter.unhasher()
  const isExported = await filter.definitionTest(at)
  const items = later.slice(0, PAGE).flatMap((stored): ExportRecord[] => {
    const { seq: _seq, type, ...definition } = stored
    const scope = unhash(definition.scope)
    if (!scope || !isExported({ ...stored, scope })) return []
    const recordedAt = toIso(definition.recordedAt)
    return [{ type: 'key', ...definition, valueType: type, scope, recordedAt }]
  })
  return { items, last: later.length > PAGE ? later[PAGE - 1]?.seq : undefined }
}

async function erasures(_: Call, tables: Tables, position: Position): ReturnType<Part> {
  const { after, filter } = position
  const unhash = await filter.unhasher()
  const page = await tables.tombstones.after(after, PAGE)
  const ids = idsOf(page)
  const blanks = await blanksOf(tables, ids, filter)
  const marks = await marksOn(tables, ids, position)
  const items = page.flatMap(({ digest: _digest, turn: _turn, ...tombstone }): ExportRecord[] => {
    const { id } = tombstone
    const scope = unhash(tombstone.scope)
    if (!scope || whyLeftOut(filter.extent, { ...tombstone, scope })) return []
    const spelled = (blanks.get(id) ?? []).map(({ blank, namesake }) => spellBlank(blank, namesake))
    const own = (marks.get(id) ?? []).map((mark) => spellMark(mark, []))
    const erasedAt = toIso(tombstone.erasedAt)
    return [{ type: 'erased', ...tombstone, scope, erasedAt, blanks: spelled, marks: own }]
  })
  return { items, last: page[PAGE - 1]?.id }
}

/** Each erased memory's blanks, on facts that still have an exported claim. That claim, the namesake, supplies the key. */
async function blanksOf(
  { claims }: Tables,
  ids: readonly string[],
  filter: ExportFilter,
): Promise<Map<string, { blank: Claim; namesake: Claim }[]>> {
  const facts = unique((await claims.find('memory', ids)).map(({ fact }) => fact))
  const related = await claims.find('fact', facts)
  const exported = await filter.memoriesAmong(related.map(({ memory }) => memory))
  const shown = related.filter(({ erased, memory }) => erased || exported.has(memory))
  const pairs = [...groupBy(shown, ({ fact }) => fact).values()].flatMap((ofFact) => {
    const namesake = ofFact.findLast(({ erased }) => !erased)
    // A blank keeps any value or condition that a live claim shares. That claim may not be exported, so blank again.
    const blanks = filter.isWhole
      ? ofFact.filter(({ erased }) => erased)
      : blanksAfter(ofFact, new Set(), { hasMembers: true })
    return namesake ? blanks.map((blank) => ({ blank, namesake })) : []
  })
  pairs.sort((a, b) => a.blank.seq - b.blank.seq)
  return groupBy(pairs, ({ blank }) => blank.memory)
}

async function memories(call: Call, tables: Tables, position: Position): ReturnType<Part> {
  const { at, after, filter } = position
  const shelves = await filter.shelves()
  const found = await tables.memories.after(Number(after), {
    shelves,
    knownAt: at,
    limit: PAGE + 1,
  })
  const seqs = withinPageBytes(found.slice(0, PAGE))
  const page = await admittedOf(tables, call.clearance, await wholeMemories(tables, seqs))
  const ids = page.map(({ memory }) => memory.id)
  const cited = await tables.citations.find('citing', ids)
  const nameable = await filter.nameableAmong(cited.map((one) => one.cited))
  const citations = groupBy(
    cited.filter((one) => nameable.has(one.cited)),
    ({ citing }) => citing,
  )
  const sightings = groupBy(
    await tables.sightings.find('memory', ids),
    (one) => `${one.memory} ${one.mark}`,
  )
  const marks = await marksOn(tables, ids, position)
  const items = page.map(({ memory, claims }) => {
    const seenAt = (mark: number) => sightings.get(`${memory.id} ${mark}`) ?? []
    const source = memory.writtenFrom
    const { cites, repeats } = citedIn(citations.get(memory.id) ?? [])
    return spellMemory(memory, {
      claims,
      writtenFrom:
        source && reaches(reachOf(call.caller), { scope: source, private: false })
          ? source
          : undefined,
      cites,
      repeats: unlessEmpty(repeats),
      sightings: seenAt(0),
      marks: (marks.get(memory.id) ?? []).map((mark) => spellMark(mark, seenAt(mark.seq))),
    })
  })
  call.record({ memories: ids })
  return { items, last: found.length > seqs.length ? seqs.at(-1) : undefined }
}

/**
 * Each memory's marks as of `at`. If a mark's other memory is unreadable to the caller, only the mark's effect is
 * exported. If that memory is outside the export, even its id is omitted.
 */
async function marksOn(
  tables: Tables,
  ids: readonly string[],
  { at, filter }: Position,
): Promise<Map<string, Mark[]>> {
  const made = (await tables.marks.find('memory', ids)).filter((mark) => mark.at <= at)
  const others = made.flatMap(({ other }) => other ?? [])
  const seen = await filter.memoriesAmong(others)
  const nameable = await filter.nameableAmong(others)
  const shown = made.flatMap((mark) => {
    const then = mark.lifted && mark.lifted.at > at ? { ...mark, lifted: undefined } : mark
    if (mark.other === undefined || seen.has(mark.other)) return then
    if (!outlivesOther(mark)) return []
    const isLink = mark.type === 'depends_on'
    if (nameable.has(mark.other)) return { ...then, actor: isLink ? mark.actor : undefined }
    // After an import, a dependency on a missing memory would make this memory stale.
    return isLink ? [] : { ...then, actor: undefined, other: undefined }
  })
  return groupBy(shown, ({ memory }) => memory)
}
