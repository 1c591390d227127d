import { groupBy } from '../../model/collections.ts'
import { type Admit, countsAtOnce } from '../../model/extraction/admission.ts'
import type { Finding } from '../../model/extraction/findings.ts'
import { fit } from '../../model/extraction/fitting.ts'
import type { Span } from '../../model/extraction/sentences.ts'
import type { ClaimDraft } from '../../model/facts/claim.ts'
import { LIMITS } from '../../model/limits.ts'
import type { NewMark } from '../../model/marks/marks.ts'
import { sourceOf, statementOf } from '../../model/memory/memory.ts'
import { type Draft, memoryInput } from '../../model/memory/memory-input.ts'
import { TOPIC_TRAITS, type Topic } from '../../model/memory/topics.ts'
import { weaker } from '../../model/origin.ts'
import { mayFollowUp, withFollowUps } from '../../model/statements/follow-ups.ts'
import type { Instant } from '../../model/time.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import type { Call } from '../gate/call.ts'
import { addMarks } from '../marks/marking.ts'
import { prepareClaim, signatureOf } from '../write/claims.ts'
import { writeIn } from '../write/write.ts'
import { backgroundOf } from './background.ts'
import { type Earlier, earlierQuotes } from './earlier.ts'
import type { Judgement } from './judging.ts'
import type { Source } from './sources.ts'

/** How many of a user's statements are searched for names. */
const MOST_EARLIER = 60

export interface Publication {
  /** How many quotes were saved, and how many refused. */
  saved: number
  refused: number
  /** Whether the turn ends a fact that is not known to have begun. */
  hasLooseEnd: boolean
}

interface Found {
  source: Source
  extraction: Extraction
  judgement: Judgement
  /** Absent if the extractor has failed. */
  findings?: Finding[]
}

/** The quotes to save, and the earlier ones that were not found again. */
interface Revision {
  fresh: Draft[]
  outdated: Earlier[]
}

/** Saves the findings of one turn, and voids the quotes of an earlier extraction that were not found again. */
export async function publish(
  call: Call,
  tables: Tables,
  found: Found,
  now: Instant,
): Promise<Publication> {
  const earlier = await earlierQuotes(tables, found.source.memory.id, now)
  if (!found.findings && earlier.length > 0) return { saved: 0, refused: 0, hasLooseEnd: false }
  const { hasLooseEnd, ...ofClaims } = await reviseClaims(
    call,
    tables,
    found,
    earlier.filter(({ memory }) => !statementOf(memory)),
    now,
  )
  // An `end` claim needs no statement too, unless it ended nothing or may affect an earlier statement.
  const ends = found.findings?.some(({ claim }) => claim.op === 'end')
  const keepsEndings =
    hasLooseEnd ||
    (ends === true && (await tables.selections.statementsOn([found.source.shelf], 1)).length > 0)
  const ofStatements = await reviseStatements(
    tables,
    { ...found, keepsEndings },
    earlier.filter(({ memory }) => statementOf(memory)),
  )

  await setAside(call, tables, [...ofClaims.outdated, ...ofStatements.outdated], now)
  const fresh = [...ofClaims.fresh, ...ofStatements.fresh]
  if (fresh.length === 0) return { saved: 0, refused: 0, hasLooseEnd }
  call.recordApart({})
  const written = await writeIn(call, tables, fresh, { accepted: () => true, refused: () => false })
  const saved = written.filter(Boolean).length
  return { saved, refused: fresh.length - saved, hasLooseEnd }
}

async function reviseStatements(
  tables: Tables,
  {
    source,
    extraction: { admit },
    judgement,
    findings = [],
    keepsEndings,
  }: Found & { keepsEndings: boolean },
  earlier: readonly Earlier[],
): Promise<Revision> {
  const { statementsOf } = await import('../../model/statements/statements.ts')
  const { id, text, kind } = source.memory
  const { reply } = judgement
  const passages = judgement.passages.some(mayFollowUp)
    ? withFollowUps(judgement.passages, await statementsBefore(tables, source))
    : judgement.passages
  const spansOf = (some: readonly Finding[]): Span[] =>
    some.map(({ start, quote }) => ({ start, end: start + quote.length }))
  const isStrict = admit === 'none'
  const own = findings.filter(({ claim }) => (claim.subject ?? source.subject) === source.subject)
  const doubted = own.filter((one) => !isStrict && !countsAtOnce(admit, one))
  const claimed = own.filter(
    (one) => !doubted.includes(one) && !(keepsEndings && !isStrict && one.claim.op === 'end'),
  )
  const usable = passages.filter(({ question }) => !question || reply)
  const isInferred = !countsAtOnce(admit, { isAsserted: true, isLiteral: true })
  const drafts = statementsOf({ text, isNote: kind !== 'turn' }, usable, {
    claimed: spansOf(claimed),
    doubted: spansOf(doubted),
  }).map(
    ({ text, topic, lasting, isAnswer }): Draft => ({
      ...quoteOf(source, text, { topic, lasting: Math.round(100 * lasting) }),
      importance: TOPIC_TRAITS[topic].worth === 1 ? 4 : 3,
      cites: isAnswer && reply ? [id, reply] : [id],
      isInferred,
    }),
  )
  const isSame = (draft: Draft, old: Earlier): boolean =>
    draft.text === old.memory.text && (old.isJudged || old.isWaiting === isInferred)
  return {
    fresh: drafts.filter((draft) => !earlier.some((old) => isSame(draft, old))),
    outdated: earlier.filter((old) => !old.isJudged && !drafts.some((draft) => isSame(draft, old))),
  }
}

async function statementsBefore(
  { memories, selections }: Tables,
  { shelf, memory: turn }: Source,
): Promise<{ text: string; topic: Topic }[]> {
  const stored = await memories.bySeqs(await selections.statementsOn([shelf], MOST_EARLIER), {})
  return stored.flatMap(({ memory }) => {
    const { topic } = statementOf(memory) ?? {}
    return topic && sourceOf(memory)?.id !== turn.id ? { text: memory.text, topic } : []
  })
}

async function reviseClaims(
  call: Call,
  tables: Tables,
  { source, extraction, findings = [] }: Found,
  earlier: readonly Earlier[],
  now: Instant,
): Promise<Revision & { hasLooseEnd: boolean }> {
  if (findings.length + earlier.length === 0) return { fresh: [], outdated: [], hasLooseEnd: false }
  const stated = findings.map(({ claim, ...finding }) => ({
    ...finding,
    claim: { ...claim, subject: claim.subject ?? source.subject },
  }))
  // An imported quote keeps the commit number that it had in the other store.
  const commit = earlier[0]?.claims[0]?.commit ?? extraction.commit
  const setting = {
    ...{ source, commit },
    findings: stated,
    quotes: earlier.map(({ memory }) => memory.id),
  }
  const { fitted, hasLooseEnd } = fit(stated, await backgroundOf(call, tables, setting, now))

  const gistOf = (claim: ClaimDraft): string =>
    signatureOf([prepareClaim(claim, source.memory.scope, call).fixed])
  const judged = earlier.flatMap(({ claims, isJudged }) => (isJudged ? claims : []))
  const settled = new Set(judged.map((claim) => signatureOf([claim])))
  const unsettled = fitted.filter(({ claim }) => !settled.has(gistOf(claim)))
  const drafts = toDrafts(unsettled, source, { admit: extraction.admit, commit })
  const open = earlier.filter(({ isJudged }) => !isJudged)

  const outdated = open.filter((old) => !drafts.some((draft) => repeats(draft, old, gistOf)))
  const fresh = drafts.filter((draft) => !open.some((old) => repeats(draft, old, gistOf)))
  return { fresh, outdated, hasLooseEnd }
}

/** A memory for each quote, or two if only some of its claims wait for review. */
function toDrafts(
  findings: readonly Finding[],
  source: Source,
  { admit, commit }: { admit: Admit; commit: number },
): Draft[] {
  const groups = groupBy(findings, (one) => `${countsAtOnce(admit, one)} ${one.quote}`)
  return [...groups.values()].map((group) => ({
    ...quoteOf(source, group[0].quote),
    commit,
    claims: group.slice(0, LIMITS.claims).map(({ claim }) => claim),
    isInferred: !countsAtOnce(admit, group[0]),
  }))
}

function quoteOf(
  { memory, writtenFrom }: Source,
  text: string,
  statement?: ReturnType<typeof statementOf>,
): Draft {
  const { id, kind, origin, scope, tags, metadata, speaker, thread, observedAt, validUntil } =
    memory
  return {
    ...memoryInput.parse({ text }),
    ...{ scope, writtenFrom, tags, metadata, speaker, thread, observedAt, validUntil },
    // With the turn's `ref`, a quote that outlives its turn is still erased with its source.
    ref: memory.ref,
    utcOffset: memory.utcOffset,
    private: memory.private,
    origin: weaker(origin, 'agent'),
    cites: [id],
    form: { type: 'quote', source: { id, kind, origin }, ...(statement && { statement }) },
  }
}

function repeats(
  draft: Draft,
  { memory, claims, isWaiting }: Earlier,
  gistOf: (claim: ClaimDraft) => string,
): boolean {
  const now = draft.claims.map((claim) => gistOf(claim) + (claim.validFrom ?? memory.validFrom))
  const then = claims.map((claim) => signatureOf([claim]) + claim.validFrom)
  const waits = draft.isInferred || draft.origin === 'external'
  return (
    draft.text === memory.text && waits === isWaiting && now.sort().join() === then.sort().join()
  )
}

async function setAside(
  call: Call,
  tables: Tables,
  quotes: readonly Earlier[],
  now: Instant,
): Promise<void> {
  if (quotes.length === 0) return
  const memories = quotes.map(({ memory }) => memory.id)
  const made = { type: 'reprocess', actor: call.caller.actor, origin: 'agent', at: now } as const
  await addMarks(
    tables,
    memories.map((memory): NewMark => ({ ...made, memory })),
  )
  call.recordApart({ how: 'void', memories })
}
