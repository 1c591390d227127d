import type { Fields } from './fields.ts'

/** What a decision record says of itself. */
export interface DecisionRecord {
  /** As it is written. */
  date: string | undefined
  state: 'accepted' | 'proposed' | 'ended'
  /** The document without the lines that say so. The others keep their numbers. */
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
const SUCCESSOR = /^\W*super[sc]eded by\b.*$/im

/** Undefined for any other document. It knows the templates of Nygard, adr-tools and MADR. */
export function decisionRecordIn(document: string, matter: Fields): DecisionRecord | undefined {
  let body = document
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
  return state && HAS_DECISION.test(document) ? { date, state, body } : undefined
}
