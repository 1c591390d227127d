import { groupBy, keyBy, unique } from '../../model/collections.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import { countsAtOnce } from '../../model/extraction/admission.ts'
import type { Finding } from '../../model/extraction/findings.ts'
import { fit, keysBehind } from '../../model/extraction/fitting.ts'
import { usual } from '../../model/extraction/vocabulary.ts'
import type { Claim, ClaimDraft } from '../../model/facts/claim.ts'
import type { KeyRecord } from '../../model/facts/entries.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Memory, sourceOf } from '../../model/memory.ts'
import { type Draft, memoryInput } from '../../model/memory-input.ts'
import { weaker } from '../../model/origin.ts'
import { fateOf, type NewMark } from '../../model/standing/marks.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { validate } from '../../model/validation.ts'
import type { Extraction } from '../../storage/memory/extractions.ts'
import type { Tables } from '../../storage/memory/memory-store.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import { loadDefinitions, loadRecords } from '../facts/records.ts'
import type { Call } from '../gate/call.ts'
import { addMarks } from '../revise/marking.ts'
import { prepareClaim, signatureOf } from '../write/claims.ts'
import { writing } from '../write/write.ts'
import type { Source } from './sources.ts'

/** A quote that an earlier reading of the turn has left. */
interface Earlier {
  memory: Memory
  claims: Claim[]
  /** Someone has corrected, retracted, rejected or accepted it, and no extractor overrules that. */
  isJudged: boolean
  isWaiting: boolean
}

/**
 * Saves what was found in one turn, and voids what an earlier reading found and this one did not.
 * It gives the number of quotes that were refused.
 */
export async function publish(
  call: Call,
  tables: Tables,
  { source, extraction, findings }: { source: Source; extraction: Extraction; findings: Finding[] },
  now: Instant,
): Promise<number> {
  const earlier = await earlierQuotes(tables, source.memory.id, now)
  if (findings.length + earlier.length === 0) return 0
  const stated = findings.map(({ claim, ...finding }) => ({
    ...finding,
    claim: { ...claim, subject: claim.subject ?? source.subject },
  }))
  await defineMembers(call, tables, source, stated, now)
  const recordOf = await recordsBehind(call, tables, { source, earlier }, stated)
  const gist = (claim: ClaimDraft): string =>
    signatureOf([prepareClaim(claim, source.memory.scope, call).fixed])
  const judged = new Set(
    earlier.flatMap(({ claims, isJudged }) =>
      isJudged ? claims.map((one) => signatureOf([one])) : [],
    ),
  )
  const fitted = fit(stated, { recordOf, saidAt: source.memory.observedAt, now })
  const drafts = toDrafts(
    fitted.filter(({ claim }) => !judged.has(gist(claim))),
    source,
    extraction,
  )

  const repeats = (
    draft: Draft | AsknownError,
    { memory, claims, isWaiting }: Earlier,
  ): boolean => {
    const spell = (gists: string[], starts: Instant[]): string =>
      gists
        .map((one, at) => one + starts[at])
        .sort()
        .join()
    return (
      !(draft instanceof AsknownError) &&
      draft.text === memory.text &&
      Boolean(draft.isInferred || draft.origin === 'external') === isWaiting &&
      spell(
        draft.claims.map(gist),
        draft.claims.map(({ validFrom }) => validFrom ?? memory.validFrom),
      ) ===
        spell(
          claims.map((one) => signatureOf([one])),
          claims.map(({ validFrom }) => validFrom),
        )
    )
  }
  const open = earlier.filter(({ isJudged }) => !isJudged)
  const outdated = open.filter((old) => !drafts.some((draft) => repeats(draft, old)))
  const made = { type: 'reprocess', actor: call.caller.actor, origin: 'agent', at: now } as const
  await addMarks(
    tables,
    outdated.map(({ memory }): NewMark => ({ ...made, memory: memory.id })),
  )
  if (outdated.length > 0)
    call.recordApart({ how: 'void', memories: outdated.map(({ memory }) => memory.id) })

  const fresh = drafts.filter((draft) => !open.some((old) => repeats(draft, old)))
  if (fresh.length === 0) return 0
  call.recordApart({})
  const write = await writing(call, fresh, { accepted: () => false, refused: () => true })
  return (await write(tables, now)).filter(Boolean).length
}

/** A memory for each quote, or two if only some of its claims wait for review. */
function toDrafts(
  findings: readonly Finding[],
  { memory }: Source,
  { admit, commit }: Extraction,
): (Draft | AsknownError)[] {
  const { id, kind, origin, scope, tags, metadata, speaker, thread } = memory
  const groups = groupBy(findings, (one) => `${countsAtOnce(admit, one)} ${one.quote}`)
  return [...groups.values()].map((group) =>
    orRefusal(() => ({
      ...validate(memoryInput, {
        ...{ text: group[0].quote, tags, metadata, speaker, thread, cites: [id] },
        origin: weaker(origin, 'agent'),
        private: memory.private,
        observedAt: toIso(memory.observedAt),
      }),
      claims: group.slice(0, LIMITS.claims).map(({ claim }) => claim),
      form: { type: 'quote', source: { id, kind, origin } } as const,
      isInferred: !countsAtOnce(admit, group[0]),
      scope,
      commit,
    })),
  )
}

async function earlierQuotes(tables: Tables, turn: string, now: Instant): Promise<Earlier[]> {
  const citing = (await tables.citations.find('cited', [turn])).map((one) => one.citing)
  const quotes = (await tables.memories.byIds(citing)).filter(({ memory }) => sourceOf(memory))
  const ids = quotes.map(({ memory }) => memory.id)
  const claims = groupBy(await tables.claims.find('memory', ids), ({ memory }) => memory)
  const marks = groupBy(await tables.marks.find('memory', ids), ({ memory }) => memory)
  return quotes.flatMap(({ memory }) => {
    const own = marks.get(memory.id) ?? []
    const { retraction, replacement, hold } = fateOf(own, now)
    if (retraction?.type === 'reprocess') return []
    const isAccepted = !hold && own.some(({ type }) => type === 'hold')
    const isJudged = isAccepted || (retraction ?? replacement) !== undefined
    return { memory, claims: claims.get(memory.id) ?? [], isJudged, isWaiting: hold !== undefined }
  })
}

async function recordsBehind(
  call: Call,
  tables: Tables,
  { source, earlier }: { source: Source; earlier: readonly Earlier[] },
  findings: readonly Finding[],
): Promise<(claim: Pick<ClaimDraft, 'subject' | 'key'>) => KeyRecord> {
  const { scope, private: isPrivate } = source.memory
  const viewpoints = findings.flatMap(({ claim }) =>
    keysBehind(claim).map((key) => ({ subject: claim.subject ?? '', key, scope })),
  )
  const own = new Set(earlier.map(({ memory }) => memory.id))
  const records = [...(await loadRecords(call, tables, viewpoints)).values()].map((record) => ({
    ...record,
    // An open quote must not depend on what is private, or it would give that away.
    claims: record.claims.filter(
      (claim) => !own.has(claim.memory) && (isPrivate || !claim.private),
    ),
  }))
  const nameOf = ({ subject, key }: Pick<ClaimDraft, 'subject' | 'key'>): string =>
    JSON.stringify([subject, key])
  const byName = keyBy(records, nameOf)
  return (claim) => byName.get(nameOf(claim)) as KeyRecord
}

/** Makes `likes` and `dislikes` many-valued where nobody has defined them or used them otherwise. */
async function defineMembers(
  call: Call,
  tables: Tables,
  { memory: { scope }, subject }: Source,
  findings: readonly Finding[],
  now: Instant,
): Promise<void> {
  const keys = unique(findings.map(({ claim }) => claim.key)).filter((key) => usual(key)?.many)
  const views = keys.map((key) => ({ key, scope }))
  const definitionsOf = await loadDefinitions(call, tables, views)
  for (const { key } of views.filter((view) => definitionsOf(view).length === 0)) {
    const fact = call.keys.fact(call.caller.tenant, subject, key)
    const users = unique((await tables.claims.find('fact', [fact])).map(({ memory }) => memory))
    const others = (await tables.memories.outlines('id', users)).filter((one) => !sourceOf(one))
    if (others.length > 0) continue
    await tables.definitions.insert({
      ...{ key, many: true, implied: true, recordedAt: now },
      id: call.runtime.newEventId(),
      seq: commitNumber(tables.state),
      scope: call.keys.seal(call.caller.tenant, scope),
    })
    tables.state.lastEvent++
  }
}
