import * as z from 'zod'
import { groupBy, keyBy, unique } from '../../model/collections.ts'
import { EXPORT_FORMAT, type ExportRecord } from '../../model/export/record.ts'
import { spellBlank, spellMark, spellMemory } from '../../model/export/spelling.ts'
import { reachOf } from '../../model/identity.ts'
import { type Page, pageOf } from '../../model/page.ts'
import { depthOf, type LocalScope, reaches } from '../../model/scope.ts'
import { unsealerFor } from '../../model/sealed-scope.ts'
import { type Mark, outlivesOther } from '../../model/standing/marks.ts'
import { type Instant, toIso } from '../../model/time.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { admittedOf } from '../read/admitted.ts'
import { withinPageBytes } from '../read/list.ts'
import { outlinesInReach, shelvesInReach, sourcesOf } from '../read/lookup.ts'
import { wholeMemories } from '../read/scan.ts'

const PAGE = 500

/** Where an export has come to. `at` is when it began, and nothing later is in it. */
interface Place {
  at: Instant
  after: string
}

type Part = (
  call: Call,
  tables: Tables,
  place: Place,
) => Promise<{ items: ExportRecord[]; last?: string | number }>

/** An erasure comes before the memories, so that nothing is imported that it covers. */
const PARTS: readonly Part[] = [definitions, erasures, memories]

const input = z.strictObject({
  /** From the previous page. */
  cursor: z
    .string()
    .regex(/^[012]:-?\d{1,16}:\w*$/, 'must be the cursor that the previous page returned')
    .optional(),
})
export type ExportOptions = z.input<typeof input>

export const exportMemories = operation({
  name: 'export',
  summary: 'Export memories with their history',
  permission: 'govern',
  shows: true,
  input,
  output: pageOf(z.custom<ExportRecord>()),
  run: ({ cursor }, call) =>
    call.read(async (tables, now): Promise<Page<ExportRecord>> => {
      if (cursor === undefined) {
        const header = { format: EXPORT_FORMAT, type: 'export', at: toIso(now) } as const
        return { items: [header], cursor: `0:${now}:` }
      }
      const [part, at, after = ''] = cursor.split(':')
      const read = PARTS[Number(part)] as Part
      const { items, last } = await read(call, tables, { at: Number(at), after })
      const next = Number(part) + (last === undefined ? 1 : 0)
      // Fields that are absent are left out, as in any other result.
      const plain = JSON.parse(JSON.stringify(items))
      if (next === PARTS.length) return { items: [...plain, { type: 'end' }] }
      return { items: plain, cursor: `${next}:${at}:${last ?? ''}` }
    }),
})

async function definitions(call: Call, tables: Tables, { at, after }: Place): ReturnType<Part> {
  const unseal = await unsealer(call, tables)
  const later = (await tables.definitions.within({}))
    .filter(({ seq, recordedAt }) => seq > Number(after) && recordedAt <= at)
    .sort((a, b) => a.seq - b.seq)
  const items = later.slice(0, PAGE).flatMap(({ seq: _, type, ...definition }): ExportRecord[] => {
    const scope = unseal({ ...definition, private: false })
    const recordedAt = toIso(definition.recordedAt)
    return scope ? [{ type: 'key', ...definition, valueType: type, scope, recordedAt }] : []
  })
  return { items, last: later.length > PAGE ? later[PAGE - 1]?.seq : undefined }
}

async function erasures(call: Call, tables: Tables, { at, after }: Place): ReturnType<Part> {
  const unseal = await unsealer(call, tables)
  const page = await tables.tombstones.after(after, PAGE)
  const ids = page.map(({ id }) => id)
  const blanks = await tables.claims.find('memory', ids)
  const named = await tables.claims.find('fact', unique(blanks.map(({ fact }) => fact)))
  const readable = await outlinesInReach(
    tables,
    call.clearance,
    named.map(({ memory }) => memory),
  )
  const namesakes = keyBy(
    named.filter(({ memory }) => readable.has(memory)),
    ({ fact }) => fact,
  )
  const byMemory = groupBy(blanks, ({ memory }) => memory)
  const marks = await marksOn(call, tables, ids, at)
  const items = page.flatMap(({ digest: _, turn: __, ...tombstone }): ExportRecord[] => {
    const { id } = tombstone
    const scope = unseal(tombstone)
    if (!scope) return []
    const spelled = (byMemory.get(id) ?? []).flatMap((blank) => {
      const namesake = namesakes.get(blank.fact)
      return namesake ? spellBlank(blank, namesake) : []
    })
    const own = (marks.get(id) ?? []).map((mark) => spellMark(mark, []))
    const erasedAt = toIso(tombstone.erasedAt)
    return [{ type: 'erased', ...tombstone, scope, erasedAt, blanks: spelled, marks: own }]
  })
  return { items, last: page[PAGE - 1]?.id }
}

async function memories(call: Call, tables: Tables, { at, after }: Place): ReturnType<Part> {
  const shelves = await shelvesInReach(call, tables)
  const found = await tables.memories.after(Number(after), {
    shelves,
    knownAt: at,
    limit: PAGE + 1,
  })
  const seqs = withinPageBytes(found.slice(0, PAGE))
  const page = await admittedOf(tables, call.clearance, await wholeMemories(tables, seqs))
  const ids = page.map(({ memory }) => memory.id)
  const sources = await sourcesOf(
    tables,
    page.map(({ memory, filing }) => ({ id: memory.id, ...filing })),
  )
  const citations = groupBy(await tables.citations.find('citing', ids), ({ citing }) => citing)
  const sightings = groupBy(
    await tables.sightings.find('memory', ids),
    (one) => `${one.memory} ${one.mark}`,
  )
  const marks = await marksOn(call, tables, ids, at)
  const items = page.map(({ memory, claims }) => {
    const seenAt = (mark: number) => sightings.get(`${memory.id} ${mark}`) ?? []
    const source = sources.get(memory.id)
    return spellMemory(memory, {
      claims,
      writtenFrom:
        source && reaches(reachOf(call.caller), { scope: source, private: false })
          ? source
          : undefined,
      cites: (citations.get(memory.id) ?? []).map(({ cited }) => cited),
      sightings: seenAt(0),
      marks: (marks.get(memory.id) ?? []).map((mark) => spellMark(mark, seenAt(mark.seq))),
    })
  })
  call.record({ memories: ids })
  return { items, last: found.length > seqs.length ? seqs.at(-1) : undefined }
}

/** By memory, as they were at a time. Of a memory that the caller cannot read, only the effect shows. */
async function marksOn(
  call: Call,
  tables: Tables,
  ids: readonly string[],
  at: Instant,
): Promise<Map<string, Mark[]>> {
  const made = (await tables.marks.find('memory', ids)).filter((mark) => mark.at <= at)
  const seen = await outlinesInReach(
    tables,
    call.clearance,
    made.flatMap(({ other }) => other ?? []),
  )
  const shown = made.flatMap((mark) => {
    const then = mark.lifted && mark.lifted.at > at ? { ...mark, lifted: undefined } : mark
    if (mark.other === undefined || seen.has(mark.other)) return then
    return outlivesOther(mark)
      ? { ...then, actor: mark.type === 'depends_on' ? mark.actor : undefined }
      : []
  })
  return groupBy(shown, ({ memory }) => memory)
}

/**
 * Gives a sealed scope its names back, if the caller reaches it and some memory still bears them.
 * One that none does has no bearing on any answer.
 */
async function unsealer(
  { caller, keys }: Call,
  { shelves }: Tables,
): Promise<(sealed: { scope: LocalScope; private: boolean }) => LocalScope | undefined> {
  const scopes = [caller, ...(await shelves.within({}))].map(({ scope }) => scope)
  const unseal = unsealerFor(scopes, (scope) => keys.seal(caller.tenant, scope))
  return (sealed) => {
    const scope = unseal(sealed.scope)
    const isWhole = depthOf(scope) === depthOf(sealed.scope)
    return isWhole && reaches(reachOf(caller), { ...sealed, scope }) ? scope : undefined
  }
}
