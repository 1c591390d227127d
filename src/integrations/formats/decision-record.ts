import { Fields } from './fields.ts'

/** The metadata of an architecture decision record. */
export interface DecisionRecord {
  /** Unparsed. */
  date: string | undefined
  state: 'accepted' | 'proposed' | 'ended'
  /** The document with its status and date lines blanked, so that line numbers do not change. */
  body: string
}

const STATES = {
  ended:
    /\b(?:super[sc]eded|replaced by|deprecated|rejected|obsolete|withdrawn|abandoned|declined|retired)\b/i,
  accepted: /\b(?:accepted|approved|adopted|decided|implemented|active|final|amended)\b/i,
  proposed: /\b(?:proposed|draft|pending|in review|under review|open)\b/i,
}

/** `Status: accepted`, also as an item of a list, in bold, or as a row of a table. */
const field = (name: string): RegExp =>
  new RegExp(
    String.raw`^[ \t]*(?:[-*+|>] *)?[*_]{0,2}(?:${name})[*_]{0,2} *[:|][*_]{0,2} *(.*?)[ |]*$`,
    'im',
  )

/** A heading, and all up to the next. */
const section = (name: string): RegExp =>
  new RegExp(
    String.raw`^(?:#+ +(?:${name}):? *|(?:${name})\n[-=]+)\n((?:(?!#|.*\n[-=]{3,}\n).*\n)*)`,
    'im',
  )

const HAS_DECISION = /^(?:#+ +|\*\*)?(?:the )?decision(?: outcome)?\b|^#+ +(?:adr|\d+\.)/im
const IS_LOG = /^#+ .*\b(?:adr|decisions?)\b|^\W*decision\b/im
const SUCCESSOR = /^\W*super[sc]eded by\b.*$/im

/** A table with a column for the status, and one row. */
const TABLE = /^(\|.*\bstatus\b.*)\n\|[-:| ]+\n(\|.*)$(?!\n\|)/im

const WRITTEN_DATE = /\d{4}-\d\d-\d\d|\d\d? \p{L}+ \d{4}|\p{L}+ \d\d?, \d{4}/u

/** A record, and the line where it starts. */
export interface RecordFromLine {
  line: number
  /** The depth of the record's heading. */
  depth: number
  record: DecisionRecord | undefined
}

/** Parses a document as one decision record, or as a log with a record under each heading. */
export function decisionsIn(
  document: string,
  matter: Fields,
): { body: string; entries: RecordFromLine[] } {
  for (const depth of [1, 2, 3]) {
    const sections = document.split(new RegExp(`^(?=#{1,${depth}} )`, 'm'))
    const records = sections.map((section) => recordIn(section, new Fields({})))
    if (records.filter(Boolean).length < 2 || !IS_LOG.test(document)) continue
    let line = 1
    const entries = sections.map((section, at) => {
      const entry = { line, depth, record: records[at] }
      line += section.split('\n').length - 1
      return entry
    })
    return { body: sections.map((section, at) => records[at]?.body ?? section).join(''), entries }
  }
  const record = HAS_DECISION.test(document) ? recordIn(document, matter) : undefined
  return { body: record?.body ?? document, entries: [{ line: 1, depth: 1, record }] }
}

/** Undefined for a text with no status. It knows the templates of Nygard, adr-tools and MADR. */
function recordIn(document: string, matter: Fields): DecisionRecord | undefined {
  let body = document.replace(TABLE, (whole, names: string, row: string) => {
    const cells = row.split('|')
    const fields = names.split('|').map((name, at) => `${name.trim()}: ${cells[at]?.trim()}`)
    const find = (name: RegExp): string => fields.find((one) => name.test(one)) ?? ''
    const [status, date] = [find(/^\W*status\W*:/i), find(/^\W*date\W*:/i)]
    return fields.length > 4 || date ? `${status}\n${date}\n` : whole
  })
  const take = (pattern: RegExp): string | undefined => {
    const [whole, value = whole] = pattern.exec(body) ?? []
    if (whole) body = body.replace(whole, whole.replace(/[^\n]/g, ''))
    return value?.trim()
  }
  const [date, ...statuses] = [
    take(field('date|created|decision date')) ?? take(section('date')),
    matter.list('status').join(' '),
    matter.get('superseded by') ? 'superseded by' : '',
    take(field('status')) ?? take(section('status')),
    take(SUCCESSOR),
  ]
  const status = statuses.join('\n')
  const state = (Object.keys(STATES) as DecisionRecord['state'][]).find((name) =>
    STATES[name].test(status),
  )
  return (
    state && {
      date: date ?? WRITTEN_DATE.exec(status.replace(/super[sc]eded.*/gi, ''))?.[0],
      state,
      body,
    }
  )
}
