import { idsOf, keyBy, unique } from '../../model/collections.ts'
import { defaultSubject } from '../../model/facts/claim.ts'
import type { Context } from '../../model/facts/condition.ts'
import type { Memory } from '../../model/memory/memory.ts'
import { sourceOf, statementOf } from '../../model/memory/memory.ts'
import type { Standing, Status } from '../../model/standing/standing.ts'
import { stands } from '../../model/standing/standing.ts'
import type { Told } from '../../model/statements/told.ts'
import { topicOfKey } from '../../model/statements/words.ts'
import { opening } from '../../model/text/excerpt.ts'
import { toIso } from '../../model/time.ts'
import { factLines } from '../../model/views/fact-lines.ts'
import type { Line } from '../../model/views/view.ts'
import type { Zone } from '../../model/zone.ts'
import { offsetOf } from '../../model/zone.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { readableRecords } from '../lookup/records.ts'
import { DeliveryFilter } from './delivery-filter.ts'
import type { Bounds } from './search.ts'

/** In characters. A longer note is a record, not a statement about the user. */
const LONGEST_NOTE = 400

/** How many of a user's statements and notes are read, and the most tokens in one line. */
const MOST_STATEMENTS = 300
const MOST_NOTES = 100
const LINE_TOKENS = 150

const LABELS: Partial<Record<Standing, Line['label']>> = {
  stale: 'stale',
  contested: 'contested',
  superseded: 'history',
}

/** One snapshot, as one reader may see it. */
export interface ReadContext {
  call: Call
  tables: Tables
  bounds: Bounds & { context?: Context }
}

export function lineOf({ memory, status }: { memory: Memory; status: Status }, zone: Zone): Line {
  const { id, text, origin, observedAt } = memory
  const [label, utcOffset] = [LABELS[status.standing], offsetOf(memory, zone)]
  return {
    id,
    text: opening(text, LINE_TOKENS),
    cites: [id],
    origin,
    observedAt: toIso(observedAt),
    ...(utcOffset !== 0 && { utcOffset }),
    ...(label && { label }),
  }
}

/** A subject's lasting statements that are in use. */
export async function statementsOf(
  read: ReadContext,
  shelves: readonly number[],
  subject: string,
): Promise<Told[]> {
  const { tables, bounds } = read
  const seqs = await tables.selections.statementsOn(shelves, MOST_STATEMENTS)
  if (seqs.length === 0) return []
  const own = (await tables.memories.bySeqs(seqs, bounds.filter)).flatMap(({ memory }) =>
    statementOf(memory) && defaultSubject(memory.writtenFrom ?? memory.scope) === subject
      ? memory
      : [],
  )
  return toldBy(read, own, (memory) => {
    const { topic = 'self', lasting = 0 } = statementOf(memory) ?? {}
    return { topic, lasting: lasting / 100 }
  })
}

/** Profile lines for the given memories that the caller may read and that are in use. */
export async function toldBy(
  { call, tables, bounds }: ReadContext,
  memories: readonly Memory[],
  judge: (memory: Memory) => Pick<Told, 'topic' | 'lasting'>,
): Promise<Told[]> {
  const known = keyBy(
    memories.filter(({ recordedAt }) => recordedAt <= bounds.moment.knownAt),
    ({ id }) => id,
  )
  const examined = await new DeliveryFilter(call, tables, bounds).examined([...known.keys()])
  return examined.flatMap(({ memory: { id }, status }) => {
    const memory = known.get(id)
    if (!memory || !stands(status.standing)) return []
    const line = lineOf({ memory, status }, bounds.zone ?? call.caller.zone)
    return {
      line,
      ...judge(memory),
      at: memory.observedAt,
      seq: memory.seq,
      turns: [sourceOf(memory)?.id ?? id],
    }
  })
}

/** Facts, dated by their latest evidence, plus the user's later words that a stronger claim overruled. */
export async function toldByFacts(read: ReadContext, lines: readonly Line[]): Promise<Told[]> {
  const { tables, bounds } = read
  const ids = unique(lines.flatMap(({ cites }) => cites))
  if (ids.length === 0) return []
  const evidence = await tables.memories.outlines('id', ids, bounds.filter)
  const dissent = await tables.memories.byIds(unique(lines.flatMap(({ dissent = [] }) => dissent)))
  const overruled = await toldBy(
    read,
    dissent.map(({ memory }) => memory).filter(sourceOf),
    ({ id }) => ({
      topic: topicOfKey(lines.find(({ dissent }) => dissent?.includes(id))?.fact?.key ?? ''),
      lasting: 1,
    }),
  )
  const facts = lines.flatMap((line) => {
    const own = evidence.filter(({ id }) => line.cites.includes(id))
    const [latest] = own.sort((a, b) => b.validFrom - a.validFrom || b.seq - a.seq)
    if (!latest) return []
    const turns = own.map((one) => sourceOf(one)?.id ?? one.id)
    return {
      line,
      topic: topicOfKey(line.fact?.key ?? ''),
      lasting: 1,
      at: latest.validFrom,
      seq: latest.seq,
      turns,
    }
  })
  return [...facts, ...overruled]
}

export async function factLinesOf(
  { call, tables, bounds }: ReadContext,
  subject: string,
  keys: readonly string[],
): Promise<Line[]> {
  const { clearance, moment, context = {} } = bounds
  const viewpoints = keys.map((key) => ({ subject, key, scope: clearance.reach.scope }))
  const records = await readableRecords(call, tables, viewpoints, clearance, moment)
  return records.flatMap((record) =>
    factLines(record, { ...moment, context, includePrivate: clearance.reach.private }),
  )
}

/** The lasting notes that the host or the model saved about this user. No extractor reads notes by default. */
export async function notesOfUser(
  read: ReadContext,
  shelves: readonly number[],
  isWanted = (_: Memory) => true,
): Promise<Told[]> {
  const { memories, selections, shelves: all } = read.tables
  const { user } = read.call.caller.scope
  const own =
    user === undefined ? [] : (await all.byIds(shelves)).filter(({ scope }) => scope.user === user)
  const ids =
    own.length > 0
      ? await selections.notesOn(idsOf(own), ['note', 'preference', 'constraint'], MOST_NOTES)
      : []
  const isProse = ({ text, origin }: Memory): boolean =>
    origin !== 'external' && text.length <= LONGEST_NOTE && !/^[{[]/.test(text)
  const notes = (await memories.byIds(ids))
    .map(({ memory }) => memory)
    .filter(isProse)
    .filter(isWanted)
  if (notes.length === 0) return []
  const { judgeNote } = await import('../../model/statements/classifier.ts')
  const { FLOORS } = await import('../../model/statements/statements.ts')
  const told = await toldBy(read, notes, ({ text, kind }) => ({
    ...judgeNote(text),
    ...(kind !== 'note' && { lasting: 1 }),
  }))
  return told.filter(({ lasting }) => lasting >= FLOORS.usual)
}
