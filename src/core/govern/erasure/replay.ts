import type { Head, Link } from '../../../model/audit/chain.ts'
import { commitment, type EventDetail, parseDetail } from '../../../model/audit/event.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Rule } from '../../../model/rules/rule.ts'
import type { LocalScope } from '../../../model/scope.ts'
import type { Mark } from '../../../model/standing/marks.ts'
import type { Instant } from '../../../model/time.ts'
import type { LogTables } from '../../../storage/audit/audit-log.ts'
import type { Tables } from '../../../storage/memory/memory-store.ts'
import { erase, withDerived } from './erase.ts'
import { oweScrub } from './scrub.ts'

/** An erasure, a change of rules, or both, as the log tells of it. */
export interface Entry extends EventDetail {
  id: string
  at: Instant
  /** The rule that it made, unless that has been ended or its text is lost. */
  made?: Rule
}

export interface Replayed {
  erased: number
  /** How many changes of rules were repeated. */
  amended: number
  /** How many rules the log names and has no text of, so that they must be made again. */
  rulesLost: number
}

/** The entries after a store's anchor, or all of them if the log does not pass through that. */
export async function ledgerSince(log: LogTables, anchor: Head): Promise<Entry[]> {
  const entries: Entry[] = []
  const start = (await log.events.includes(anchor)) ? anchor.size : 0
  for await (const page of log.events.ledger(start)) {
    for (const event of page) entries.push(await toEntry(log, event))
  }
  return entries.filter(({ ledger }) => ledger)
}

async function toEntry({ ruleTexts }: LogTables, { id, seq, at, detail }: Link): Promise<Entry> {
  const entry = { ...(parseDetail(detail) ?? untrusted(seq)), id, at }
  const [text] = entry.rule ? await ruleTexts.byIds([id]) : []
  if (!text) return entry
  if (commitment(text.salt, text.body) !== entry.rule) untrusted(seq)
  return { ...entry, made: JSON.parse(text.body) }
}

export function untrusted(seq: number): never {
  throw new AsknownError(
    'CORRUPT',
    `The audit log names erasures or rules that the store may lack, but is damaged at event ${seq}, ` +
      'so nothing is served. Put a backup of the log in its place.',
  )
}

/** Those of the entries that the store does not show. */
export async function missedBy(tables: Tables, entries: readonly Entry[]): Promise<Entry[]> {
  const missed: Entry[] = []
  for (const entry of entries) {
    const { memories = [], definitions = [], writers = [], revision = 0 } = entry
    const left = [
      ...(await tables.memories.filings('id', memories)),
      ...(await tables.definitions.byIds(definitions)),
      ...(await tables.writers.byIds(writers)),
      ...(await stillSigned(tables, entry)),
    ]
    if (left.length > 0 || revision > tables.state.lastRule) missed.push(entry)
  }
  return missed
}

/** Repeats entries. They were lawful in their time, so no hold of the older store stops them. */
export async function replay(
  tables: Tables,
  entries: readonly Entry[],
  seal: (scope: LocalScope) => LocalScope,
): Promise<Replayed> {
  let erased = 0
  for (const entry of entries) {
    const { at, block, memories: ids = [], definitions = [], writers = [] } = entry
    if (block === undefined) continue
    const memories = await withDerived(tables, await tables.memories.filings('id', ids))
    await erase(tables, memories, { at, block, seal })
    await tables.definitions.remove(definitions)
    await tables.writers.remove(writers)
    await tables.marks.dropNames(await stillSigned(tables, entry))
    oweScrub(tables.state)
    erased += memories.length
  }
  return { erased, ...(await amendAgain(tables, entries)) }
}

async function amendAgain(
  { state, rules }: Tables,
  entries: readonly Entry[],
): Promise<Omit<Replayed, 'erased'>> {
  const lost = new Set<string>()
  let amended = 0
  const inOrder = entries.toSorted((a, b) => (a.revision ?? 0) - (b.revision ?? 0))
  for (const { id, revision = 0, rule, made, ended = [] } of inOrder) {
    if (revision <= state.lastRule) continue
    await rules.remove(ended)
    for (const gone of ended) lost.delete(gone)
    if (made) await rules.insert(revision, made)
    else if (rule) lost.add(id)
    state.lastRule = revision
    amended++
  }
  return { amended, rulesLost: lost.size }
}

async function stillSigned({ marks }: Tables, { unsigned = [] }: Entry): Promise<Mark[]> {
  const named = new Set(unsigned.map(String))
  const found = await marks.find(
    'memory',
    unsigned.map(([memory]) => memory),
  )
  return found.filter(
    ({ memory, seq, actor, lifted }) =>
      named.has(String([memory, seq])) && (actor ?? lifted?.actor),
  )
}
