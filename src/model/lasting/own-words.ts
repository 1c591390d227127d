import { sentencesIn, withoutBlocks } from '../text/sentences.ts'

export interface Sentence {
  text: string
  /** The number of its paragraph. */
  paragraph: number
  /** Whether it may be part of pasted text whose end could not be detected. */
  isDoubtful: boolean
}

const BLOCK = '\uFFFC'

/** In a longer message, all but the first and last paragraphs are probably pasted. */
const LONGEST_TYPED = 1500

/** In a very long message, only this many characters at each end are read. */
const EACH_END = 4000

const SOURCE = String.raw`(?:readme|docs?|documentation|guide|wiki|page|article|post|blog|e-?mail|mail|slack|message|comment|review|ticket|issue|thread|logs?|output|error|warning|trace|snippet|excerpt|text|paragraph|transcript|changelog|[\w-]+\.(?:md|txt))`
const TELLS = String.raw`(?<!\b(?:i|we|i've|ive|as|to) (?:already |just )?)\b(?:says?|said|saying|wrote|writes|reads|sent|posted|pasted|replied|claims?|suggests?|suggested|recommends?|prints?|printed|told (?:me|us)|tells (?:me|us)|according to|dice|dijo|sagt|schreibt|dit|diz)\b`

/** Introduces someone else's text, which follows the colon. */
const INTRODUCTION = new RegExp(
  String.raw`(?:${TELLS}|\b${SOURCE}\b|\b(?:here(?:['’]?s| is| are)|got|getting|found|saw|see|from(?! now| here| today)|translate|summari[sz]e|proofread|rewrite|reword|rephrase|explain|look at|fwd?)\b)[^:.!?]{0,60}[:：](?!\/\/|\d)`,
  'i',
)
/** A line that introduces someone else's text without a colon. */
const HEADING = new RegExp(
  String.raw`^(?:here(?:['’]?s| is)|this is|from|got this|pasting)\b.{0,30}\b${SOURCE}\b[^.!?:]{0,40}\.?$`,
  'i',
)
const ASKS_TO_KEEP =
  /\b(?:remember|in mind|from now on|going forward|rules?|note|later|future|posterity|memory)\b[^:]{0,30}:|^(?:please )?remember\b/i
const REPORTS = new RegExp(TELLS, 'i')

/** A request that is about the rest of the message. */
const ABOUT_THE_REST = new RegExp(
  String.raw`\b(?:above|below|following|pasted)\b|\b(?:this|that) (?:\w+ )?(?:${SOURCE}|description)\b|\b(?:review|check|read) this\b|\b(?:translate|summari[sz]e|proofread|explain|tl;?dr|thoughts)\b|^\W*(?:what|why|is|are|does|do you|should)\b.{0,30}\b(?:this|that|these)\b`,
  'i',
)

/** A program's prompt, which sets a role for one run. */
const ROLE = /^\W*(?:you are|you['’]re|act as) an? /i

/** A line that starts with "remember" is the user's own, whatever surrounds it. */
const ADDRESSES = /^(?:also,? |and |please )*remember\b/i
const ADDS = /^(?:also|and|oh and|btw),? (?:please )?remember\b/i

export function isOffTheRecord(message: string): boolean {
  return /\boff the record\b|(?<!\bi )\b(?:don['’]?t|do not|never) (?:remember|save|store|record) (?:this|that)\b(?! \w)/i.test(
    message,
  )
}

/** A line of a log, a program, a diff or a mail. */
const NOT_TYPED =
  /^(?:\t| {4}(?!\s*[-*\d])|\s*(?:\/\/|\/\*|--|[$|@+[{]|\d{2,4}[-:/]\d|(?:npm |[A-Z]\w*)?(?:ERR|WARN|INFO|DEBUG|FATAL|Error:|Warning:|TODO:)|(?:error|warning|hint|fatal|from|subject):))|[;{}]\s*$/

/**
 * The sentences that the user typed, without anything pasted, quoted or reported. Fixed rules decide this,
 * since a classifier that reads one sentence cannot tell whose it is. `withIntroductions` keeps the sentences
 * that introduce such text.
 */
export function ownSentencesIn(message: string, { withIntroductions = false } = {}): Sentence[] {
  if (isOffTheRecord(message) || ROLE.test(message)) return []
  const whole = withoutBlocks(message, BLOCK)
  const text =
    whole.length > 2 * EACH_END ? `${whole.slice(0, EACH_END)}\n\n${whole.slice(-EACH_END)}` : whole
  const paragraphs = text.split(/\n\s*\n/).filter((one) => one.trim() !== '')
  const lines = paragraphs.flatMap((one, paragraph) =>
    one.split('\n').map((line) => ({ line, paragraph })),
  )
  const ends = [lines[0], lines.at(-1)]
  const frame = text.includes(BLOCK)
    ? undefined
    : ends.find((end) => end && ABOUT_THE_REST.test(end.line))
  const hasHeadings = /^#{1,6} /m.test(text)

  const found: Sentence[] = []
  /** The paragraph in which something pasted begins, once that is known. */
  let pastedAt: number | 'next' | undefined
  for (const entry of lines) {
    const { line, paragraph } = entry
    if (pastedAt === 'next') pastedAt = line.trim().startsWith(BLOCK) ? undefined : paragraph
    if (pastedAt === paragraph || (frame && entry !== frame && !ADDS.test(line))) continue
    if (NOT_TYPED.test(line) && !ADDRESSES.test(line)) continue
    if (HEADING.test(line.trim())) pastedAt = 'next'
    const isInside = paragraph > 0 && paragraph < paragraphs.length - 1
    if (typeof pastedAt === 'number' && isInside) continue
    const isDoubtful =
      pastedAt !== undefined || hasHeadings || (isInside && text.length > LONGEST_TYPED)
    for (const sentence of sentencesIn(line)) {
      if (
        INTRODUCTION.test(sentence) &&
        !ASKS_TO_KEEP.test(sentence.slice(0, sentence.indexOf(':') + 1))
      ) {
        const isClosed = /[:：]\s*["“'`\uFFFC]/.test(sentence)
        if (withIntroductions)
          found.push({ text: sentence.replaceAll(BLOCK, '').trim(), paragraph, isDoubtful })
        if (isClosed) continue
        pastedAt = /[:：]$/.test(sentence) ? 'next' : paragraph
        break
      }
      const own = sentence.replaceAll(BLOCK, ' ').trim()
      if (own !== '' && (withIntroductions || !isReported(own)))
        found.push({ text: own, paragraph, isDoubtful })
    }
  }
  return found
}

/** Whether the first clause reports what someone else says. */
function isReported(sentence: string): boolean {
  const [clause = ''] = sentence.split(/[,:;]| (?:when|whenever|if|that|even|because) /i)
  return (
    REPORTS.test(clause) &&
    !/\b(?:remember|never|always|don'?t|stop)\b/i.test(clause.slice(0, clause.search(REPORTS)))
  )
}
