import * as z from 'zod'
import { groupBy, idsOf } from '../../../model/collections.ts'
import { inferredReach } from '../../../model/copies/inferred-links.ts'
import { LIMITS } from '../../../model/limits.ts'
import { fateOf, isArchival, type Mark, type NewMark } from '../../../model/marks/marks.ts'
import { sourceOf } from '../../../model/memory/memory.ts'
import { Access } from '../../../model/rules/access.ts'
import { RETENTION_ACTIONS, type StoredRetentionRule } from '../../../model/rules/rule.ts'
import { DAY, type Instant, isoTime, toIso } from '../../../model/time.ts'
import type { Tables } from '../../../storage/memory/tables.ts'
import type { Call, Work } from '../../gate/call.ts'
import { operation } from '../../gate/operation.ts'
import { addMarks } from '../../marks/marking.ts'
import { signed } from '../../marks/signed.ts'
import { knownTimeAt } from '../../runtime/tenant-clock.ts'
import { finishErasure, scrubbing } from '../../scrub/scrub.ts'
import { eraseAndRecord } from '../erasure/erase.ts'
import { type Clearing, sparing } from '../erasure/objections.ts'
import { isKeptBy } from '../rules/book.ts'
import { pickedBy } from '../rules/coverage.ts'

const input = z.strictObject({
  /** Only show what would be done. */
  dryRun: z.boolean().default(false),
})
export type RetentionRunOptions = z.input<typeof input>

const effect = z.object({
  name: z.string(),
  action: z.enum(RETENTION_ACTIONS),
  framework: z.string().optional(),
  /** How many memories the rule acts on. A memory that matches several rules counts under the strongest action. */
  due: z.int(),
  /** The first 100 of them. */
  ids: z.array(z.string()),
  /** How many more it would erase, if a legal hold, a restriction or an access rule did not keep them. */
  kept: z.int(),
})

export const retentionReport = z.object({
  id: z.string(),
  at: isoTime,
  /** The rules that erase come first, then those that archive. At most 1,000 are shown. */
  rules: z.array(effect),
  /** Includes `derived`. */
  erased: z.int(),
  derived: z.int(),
  /** The first 100 of those. */
  derivedIds: z.array(z.string()),
  ...inferredReach.shape,
  archived: z.int(),
  notified: z.int(),
  /** The rules that prevented an erasure. */
  keptBy: z.array(z.string()),
  ...scrubbing.shape,
  dryRun: z.boolean(),
})
export type RetentionReport = z.output<typeof retentionReport>

interface Plan {
  due: Map<StoredRetentionRule, string[]>
  kept: Map<StoredRetentionRule, number>
  clearing: Clearing
}

export const runRetention = operation({
  name: 'retention.run',
  summary: 'Apply the retention rules',
  permission: 'govern',
  input,
  output: retentionReport,
  async run({ dryRun }, call) {
    const work: Work<RetentionReport> = (tables) =>
      retain(call, tables, { asOf: earlierOfClocks(call), dryRun })
    if (dryRun) return call.read(work)
    const result = await call.commitToLedger(work)
    return { ...result, ...(result.erased > 0 && (await finishErasure(call))) }
  },
})

/** Applies the retention that was due at `asOf`. Runs inside a ledger commit. The caller must scrub afterwards. */
export async function retain(
  call: Call,
  tables: Tables,
  { asOf, dryRun }: { asOf: Instant; dryRun: boolean },
): Promise<RetentionReport> {
  const planned = await plan(call, tables, asOf)
  if (dryRun) call.record({ dryRun })
  else await carryOut(call, tables, planned)
  return {
    ...toReport(call, planned, dryRun),
    ...(dryRun && (await planned.clearing.inferredReach())),
  }
}

async function plan(call: Call, tables: Tables, asOf: Instant): Promise<Plan> {
  const rules = call.access.rulebook.of('retention').filter((rule) => isKeptBy(call, rule))
  const strength = ({ action }: StoredRetentionRule): number => RETENTION_ACTIONS.indexOf(action)
  const picked = new Map<StoredRetentionRule, string[]>()
  for (const rule of rules.toSorted((a, b) => strength(a) - strength(b))) {
    const time = asOf - rule.days * DAY
    const observedBy = rule.from === 'observedAt' ? time : undefined
    const age = { recordedBy: await knownTimeAt(tables, time), observedBy }
    const ids = await pickedBy(rule, tables, age)
    const quotes = new Set(
      (await tables.memories.formsOf(rule.keepFacts ? ids : []))
        .filter(sourceOf)
        .map(({ id }) => id),
    )
    picked.set(
      rule,
      ids.filter((id) => !quotes.has(id)),
    )
  }

  const erasing = rules.filter(({ action }) => action === 'erase')
  const doomed = erasing.flatMap((rule) => picked.get(rule) ?? [])
  const leavingQuotes = await turnsLeavingQuotes(tables, picked, call.now)
  // Holds are evaluated at `asOf`, so a hold that had not expired by then still applies.
  const access = new Access(call.caller, call.access.rulebook, asOf)
  const clearing = await sparing(call, tables, await tables.memories.filings('id', doomed), {
    rules: [...access.objections('erase'), ...access.rulebook.of('restriction')],
    hasLapsed: true,
    named: doomed,
    leavesQuotes: (turn) => leavingQuotes.has(turn),
    // A duplicate that a rule covers has its own retention period. Any other is erased now, or it would stay forever.
    takesDuplicate: (duplicate) => !access.firstOn(erasing, duplicate),
  })
  const erased = new Set(idsOf(clearing.memories))

  const taken = new Set<string>()
  const planned: Plan = { due: new Map(), kept: new Map(), clearing }
  for (const [rule, ids] of picked) {
    const isItsOwn = (id: string): boolean =>
      rule.action === 'erase' ? erased.has(id) : !erased.has(id)
    const open = ids.filter((id) => isItsOwn(id) && !taken.has(id))
    const due = rule.action === 'archive' ? await unarchived(tables, open, call.now) : open
    for (const id of open) taken.add(id)
    planned.due.set(rule, due)
    if (rule.action === 'erase') planned.kept.set(rule, ids.filter((id) => !erased.has(id)).length)
  }
  return planned
}

/**
 * The turns whose quotes survive them: those erased only by rules with `keepFacts`. A quote inherits its turn's
 * marks, so it cannot outlive a turn that is retracted, replaced, held or archived.
 */
async function turnsLeavingQuotes(
  { marks }: Tables,
  picked: ReadonlyMap<StoredRetentionRule, string[]>,
  now: Instant,
): Promise<Set<string>> {
  const erasedBy = (keepFacts: boolean): string[] =>
    [...picked].flatMap(([rule, ids]) =>
      rule.action === 'erase' && (rule.keepFacts ?? false) === keepFacts ? ids : [],
    )
  const turns = new Set(erasedBy(true))
  for (const id of erasedBy(false)) turns.delete(id)
  for (const [id, own] of groupBy(await marks.find('memory', [...turns]), ({ memory }) => memory)) {
    const { retraction, replacement, hold, archival } = fateOf(own, now)
    if (retraction ?? replacement ?? hold ?? archival) turns.delete(id)
  }
  return turns
}

/** Filters out the memories that are retracted or were ever archived, so that an owner's unarchiving is not undone. */
export async function unarchived(
  { marks }: Tables,
  ids: string[],
  now: Instant,
): Promise<string[]> {
  const byMemory = groupBy(await marks.find('memory', ids), ({ memory }) => memory)
  const isSettled = (own: readonly Mark[]): boolean =>
    own.some(isArchival) || fateOf(own, now).retraction !== undefined
  return ids.filter((id) => !isSettled(byMemory.get(id) ?? []))
}

function dueFor({ due }: Plan, action: StoredRetentionRule['action']): string[] {
  return [...due].flatMap(([rule, ids]) => (rule.action === action ? ids : []))
}

async function carryOut(call: Call, tables: Tables, planned: Plan): Promise<void> {
  const { memories } = planned.clearing
  if (memories.length > 0) {
    // Do not block the text: only this copy has expired, and the same thing may be said again.
    await eraseAndRecord(call, tables, memories, { block: false, hasLapsed: true })
    const keptFacts = [...planned.due.keys()].some(({ keepFacts }) => keepFacts) || undefined
    call.record({ how: 'erase', keptFacts })
  }
  const made = {
    type: 'archive',
    ...signed(call, call.now),
  } as const
  const archivals = dueFor(planned, 'archive').map((memory): NewMark => ({ ...made, memory }))
  await addMarks(tables, archivals)
  for (const how of ['archive', 'notify'] as const) {
    const ids = dueFor(planned, how)
    if (ids.length > 0) call.recordApart({ how, memories: ids })
  }
}

function toReport(call: Call, planned: Plan, dryRun: boolean): RetentionReport {
  const { memories, derived, keptBy } = planned.clearing
  const due = new Set(dueFor(planned, 'erase'))
  return {
    id: call.id,
    at: toIso(call.present.clock),
    rules: [...planned.due].slice(0, LIMITS.pageItems).map(([rule, ids]) => ({
      name: rule.name,
      action: rule.action,
      ...(rule.framework !== undefined && { framework: rule.framework }),
      due: ids.length,
      ids: ids.slice(0, LIMITS.relatives),
      kept: planned.kept.get(rule) ?? 0,
    })),
    erased: memories.length,
    derived,
    derivedIds: memories.flatMap(({ id }) => (due.has(id) ? [] : id)).slice(0, LIMITS.relatives),
    archived: dueFor(planned, 'archive').length,
    notified: dueFor(planned, 'notify').length,
    keptBy,
    scrubbed: false,
    remains: [],
    dryRun,
  }
}

/** The earlier of the tenant's time and this process's clock, so that a wrong clock cannot erase anything early. */
export function earlierOfClocks({ present, runtime }: Call): Instant {
  return Math.min(present.clock, runtime.clock())
}
