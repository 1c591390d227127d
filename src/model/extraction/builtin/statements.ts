import { LIMITS } from '../../limits.ts'
import { type PeriodReader, periodReaderFor } from '../../text/periods.ts'
import { DAY, type Instant, toIso } from '../../time.ts'
import { offsetGivenIn, wallClock } from '../../zone.ts'
import { doubter, settingOf } from '../doubts.ts'
import type { ExtractedClaim, KnownKey, Turn } from '../extractor.ts'
import { Prose, type Span } from '../sentences.ts'
import { ADDRESS, asInUse } from '../vocabulary.ts'
import { companyOf, FILLERS, isAmongComplaints } from './company.ts'
import { PATTERNS, type Pattern, SEQUELS } from './patterns.ts'
import { introducedName, type Values } from './values.ts'

/** A statement starts at a sentence or a clause, or right after another statement. */
const OPENING =
  /[,;:(—–]| - |\b(?:(?:remember|note|given|know|and) that|and|but|so|because|since|as|though)\b|\p{Extended_Pictographic}/giu

/** Cues that a statement is past or temporary. */
const PASSING =
  /\b(?:but (?:then |later )?(?:left|quit|moved)|for an? \w+-(?:year|month|week)|for (?:a|the) (?:day|night|week(?:end)?|summer|semester|while)|until|temporarily|at heart|in my (?:spare|free) time)\b/i

const SINCE =
  /\b(?:since|as of|for (?:about |over |almost |nearly |the (?:last|past) )?(\w+ (?:month|year)s?))\b/i

/** A turn that opens with no subject, like a diary entry, is about its speaker. */
const DIARY =
  /^(?:(?:just )?(?:moved|relocated)|just started|currently|been|got (?:laid|promoted)|not a|can'?t stand|(?:big|huge) fan)/i

/** The subjects that may be omitted in such a turn, or after another statement. */
const SUBJECTS = ['I ', "I'm ", "I've "]
const ELLIPTIC = PATTERNS.filter(({ read }) => read !== introducedName)

const LONGEST_STATEMENT = 300

interface Statement extends Span, Pick<Pattern, 'says' | 'isVague'>, Pick<Values, 'values'> {
  /** Where its first value stands. */
  focus: Span
}

/** Extracts claims from a user's plain English statements about themselves. */
export async function claimsIn(turn: Turn, keys: readonly KnownKey[]): Promise<ExtractedClaim[]> {
  if (turn.speaker !== 'user') return []
  const prose = new Prose(turn.text)
  const all = prose.sentences
    .flatMap((sentence) => statementsIn(prose.text, sentence))
    .slice(0, LIMITS.claims)
  if (all.length === 0) return []
  const doubtAbout = doubter(prose)
  const isPlain = companyOf(prose, all)
  const leavesJob = all.some(
    ({ says, values }) => says === 'end' && values[0]?.key === 'work.employer',
  )
  const saidAt = Date.parse(turn.observedAt)
  const localTime = wallClock(saidAt, offsetGivenIn(turn.observedAt) ?? 0)
  const claims: ExtractedClaim[] = []
  for (const statement of all.filter(({ focus }) => !doubtAbout(focus))) {
    const { says, values, start, end } = statement
    const { clauseBefore, clauseAfter, after } = settingOf(prose, statement)
    const from = await startOf(says, `${clauseBefore} ${clauseAfter}`, localTime)
    const dated = from !== undefined
    if ((dated && from > localTime) || PASSING.test(after)) continue
    const dateEnd = dated ? clauseAfter.trimEnd().replace(/[.!?]+$/, '').length : 0
    const maySneer = says !== 'end' && values[0]?.key === 'likes' && isAmongComplaints(turn.text)
    const inferred = maySneer || (statement.isVague && !leavesJob) || !isPlain(statement)
    const said = {
      quote: turn.text.slice(start, end + dateEnd).trim(),
      validFrom: dated ? toIso(from) : undefined,
      inferred,
    }
    const op = says === 'end' ? 'end' : 'set'
    claims.push(
      ...values.map(({ key, value }) => ({ ...said, key: asInUse(key, keys), value, op }) as const),
    )
    if (says === 'change' || (says === 'state' && /\bnow\b/i.test(said.quote + clauseAfter)))
      claims.push(...leftBehind(values, keys).map((key) => ({ ...said, key, op: 'end' }) as const))
  }
  return claims
}

function statementsIn(text: string, sentence: Span): Statement[] {
  const words = text.slice(sentence.start, sentence.end)
  const isCareless =
    !/\p{Lu}/u.test(words.replace(/^\W*\p{Lu}(?=\p{Ll})/u, '')) || !/\p{Ll}/u.test(words)
  const fit = (
    patterns: readonly Pattern[],
    start: number,
    subject = '',
  ): Statement | undefined => {
    const rest = text.slice(start, Math.min(sentence.end, start + LONGEST_STATEMENT))
    for (const { lead, read, says, tail, isVague } of patterns) {
      const length = (lead.exec(subject + rest)?.[0].length ?? 0) - subject.length
      const found = length > 0 && read(rest.slice(length), isCareless)
      if (!found || (tail && !tail.test(rest.slice(length + found.length)))) continue
      const end = start + length + found.length
      const focus = { start: Math.min(start + length, end - 2), end }
      return { says, ...(isVague && { isVague }), values: found.values, start, end, focus }
    }
    return undefined
  }

  const openings = [...words.matchAll(OPENING)].map(({ index, 0: found }) => index + found.length)
  const starts = [0, ...openings].map((at) => sentence.start + at)
  const statements: Statement[] = []
  for (let at = starts.shift(); at !== undefined; at = starts.shift()) {
    const last = statements.at(-1)
    if (at < (last?.end ?? 0)) continue
    const start = at + (FILLERS.exec(text.slice(at, sentence.end))?.[0].length ?? 0)
    const sequels = SEQUELS.filter(({ after }) => after.test(last?.values[0]?.key ?? ''))
    const follows = at === last?.end
    const sequel = follows && last.says !== 'end' ? fit(sequels, at) : undefined
    const isElliptic = follows || (at === 0 && DIARY.test(text.slice(start)))
    const next =
      sequel ??
      fit(PATTERNS, start) ??
      (isElliptic
        ? SUBJECTS.map((subject) => fit(ELLIPTIC, start, subject)).find(Boolean)
        : undefined)
    if (!next) continue
    if (sequel && last) statements[statements.length - 1] = joined(last, sequel)
    else statements.push(next)
    starts.unshift(next.end)
  }
  return statements
}

function joined(statement: Statement, sequel: Statement): Statement {
  return { ...statement, end: sequel.end, values: [...sequel.values, ...statement.values] }
}

/** The date in the words around a statement. For a state, only "since" and "for" give a start. */
async function startOf(
  says: Pattern['says'],
  around: string,
  saidAt: Instant,
): Promise<Instant | undefined> {
  const since = SINCE.exec(around)
  const words = since?.[1] && says === 'state' ? `${since[1]} ago` : around
  const read: PeriodReader = await periodReaderFor([words])
  const [period] = read(words, saidAt)
  if (!period || (says === 'state' && !since && period.from <= saidAt)) return undefined
  // A week is parsed as six days on each side of the day that is meant, so take the middle.
  return period.from + (/\bweeks?\b/i.test(period.words) ? 6 * DAY : 0)
}

/** The address keys in use that a move does not name, and whose values are therefore no longer known. */
function leftBehind(values: Values['values'], keys: readonly KnownKey[]): string[] {
  const unnamed = ADDRESS.filter((key) => !values.some((named) => named.key === key))
  if (unnamed.length === ADDRESS.length) return []
  return unnamed
    .map((key) => asInUse(key, keys))
    .filter((key) => keys.some((known) => known.inUse && known.key === key))
}
