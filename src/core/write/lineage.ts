import { groupBy, keyBy, unique } from '../../model/collections.ts'
import { endsMemory, fateOf, type Hold, isSuspicion, type Mark } from '../../model/marks/marks.ts'
import { isHistory, type Memory } from '../../model/memory/memory.ts'
import { type Origin, weaker } from '../../model/origin.ts'
import { hasMoreReaders } from '../../model/scope.ts'
import { together } from '../../model/together.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import type { Prepared } from './prepare.ts'
import { predecessorOf, type Trace } from './tracing.ts'

/** What a write inherits from the texts that it repeats. */
export interface Lineage {
  /** The memories that the write gets inferred citations of. */
  sources: Memory[]
  /** The repeated turns from the write's own batch. */
  turns: Prepared[]
  /** The strongest origin that the write may have. */
  origin: Origin
  /** Set if one of the sources is in quarantine, or was found to be untrue. */
  doubt: Extract<Hold, 'suspect_evidence' | 'voided_source'> | undefined
}

/** Runs queries only if a write repeats a stored memory. */
export async function loadLineages(
  call: Call,
  tables: Tables,
  writes: readonly Prepared[],
  traces: ReadonlyMap<Prepared, Trace>,
): Promise<Map<Prepared, Lineage>> {
  const involved = writes.filter((write) => traces.has(write) || write.draft.repeats?.length)
  const repeated = (write: Prepared): string[] => traces.get(write)?.memories ?? []
  const found = await read(
    tables,
    involved.flatMap((write) => [...repeated(write), ...(write.draft.repeats ?? [])]),
  )
  const among = (ids: readonly string[]): Memory[] =>
    ids.flatMap((id) => found.memories.get(id) ?? [])
  const sourcesOf = (write: Prepared): Memory[] =>
    among(repeated(write)).filter((one) => mayBeSource(one, write))

  const versionsOf = (write: Prepared): Memory[] =>
    versionsAmong(sourcesOf(write), write, { actor: call.caller.actor, marks: found.marks })
  const versionIds = unique(involved.flatMap(versionsOf).map(({ id }) => id))
  const [inherited, cut] = await together([
    tables.citations.find('citing', versionIds),
    tables.citations.cutOf(versionIds),
  ])
  const further = await read(
    tables,
    inherited.map(({ cited }) => cited),
  )
  for (const [id, memory] of further.memories) found.memories.set(id, memory)
  const marks = new Map([...found.marks, ...further.marks])
  const citedBy = groupBy(inherited, ({ citing }) => citing)

  const lineageOf = (write: Prepared): Lineage => {
    const { turns = [], isOutside = false } = traces.get(write) ?? {}
    const versions = versionsOf(write)
    const isCut = ({ id }: Memory): boolean =>
      cut.some(({ citing, cited }) => cited === id && versions.some((one) => one.id === citing))
    const traced = [
      ...sourcesOf(write).filter((one) => !versions.includes(one) && !isCut(one)),
      ...among(versions.flatMap(({ id }) => citedBy.get(id) ?? []).map(({ cited }) => cited)),
    ]
    const all = keyBy([...traced, ...among(write.draft.repeats ?? [])], ({ id }) => id)
    const sources = [...all.values()].filter(({ id }) => !write.draft.cites.includes(id))
    const origins = [...versions, ...sources].map(({ origin }) => origin)
    const doubts = traced.map(({ id }) => doubtOf(marks.get(id) ?? [], call))
    return {
      sources,
      turns,
      origin: origins.reduce(weaker, isOutside ? 'external' : 'user'),
      doubt: doubts.find((doubt) => doubt === 'suspect_evidence') ?? doubts.find(Boolean),
    }
  }
  return new Map(involved.map((write) => [write, lineageOf(write)]))
}

async function read(
  tables: Tables,
  ids: readonly string[],
): Promise<{ memories: Map<string, Memory>; marks: ReadonlyMap<string, Mark[]> }> {
  const wanted = unique(ids)
  const [stored, marks] = await together([
    tables.memories.byIds(wanted),
    tables.marks.find('memory', wanted),
  ])
  return {
    memories: new Map(stored.map(({ memory }) => [memory.id, memory])),
    marks: groupBy(marks, ({ memory }) => memory),
  }
}

/** An episode is expected to resemble earlier episodes and its procedure, so it does not count as a copy of them. */
function mayBeSource(source: Memory, { draft }: Prepared): boolean {
  return !isHistory(source) && !(draft.form && source.form)
}

/**
 * The sources that are earlier versions of the writer's own memory or file. The write inherits their origin and
 * citations, but does not cite them: erasing an old version, or a file's old name, would then erase the new one.
 */
function versionsAmong(
  sources: readonly Memory[],
  write: Prepared,
  { actor, marks }: { actor: string; marks: ReadonlyMap<string, Mark[]> },
): Memory[] {
  const { draft, scope } = write
  const chain = new Set([predecessorOf(write) ?? ''])
  for (const later of chain)
    for (const { id } of sources)
      if (marks.get(id)?.some((mark) => endsMemory(mark) && mark.other === later)) chain.add(id)
  const isFile = ({ kind, ref }: Pick<Memory, 'kind' | 'ref'>): boolean =>
    kind === 'document' && ref !== undefined
  const isSameFile = (one: Memory): boolean =>
    isFile(one) && isFile(draft) && one.tags.every((tag) => draft.tags.includes(tag))
  return sources.filter(
    (one) =>
      one.actor === actor &&
      (chain.has(one.id) || isSameFile(one)) &&
      !hasMoreReaders({ scope, private: draft.private ?? chain.has(one.id) }, one),
  )
}

/** Why a source is in doubt. Voiding by the caller does not count: a writer may retract a memory and reword it. */
function doubtOf(marks: readonly Mark[], { now, caller }: Call): Lineage['doubt'] {
  const { hold, retraction } = fateOf(marks, now)
  if (isSuspicion(hold?.question?.reason)) return 'suspect_evidence'
  const isUntrue = retraction && ['void', 'correct', 'reject'].includes(retraction.type)
  return isUntrue && retraction.actor !== caller.actor ? 'voided_source' : undefined
}
