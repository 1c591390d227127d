export interface Span {
  start: number
  end: number
}

/** Code, markup, a quoted line, and what stands between quotation marks. */
const NOT_OWN_WORDS = [
  /```[\s\S]*?(?:```|$)|`[^`\n]*`/,
  /<(\w{1,20})\b[^<>\n]{0,200}>[^<]*<\/\1>/,
  /(?<=^|\n) *(?:>|\/\/|#).*/,
  /"[^"]*"|“[^“”]*”|«[^«»]*»|„[^„“]*“/,
  /(?<![\p{L}\p{N}])'(?:[^'\n]|(?<=\p{L})'(?=\p{L})){1,400}'(?![\p{L}\p{N}])/u,
]
const QUOTATION = new RegExp(NOT_OWN_WORDS.map(({ source }) => source).join('|'), 'gu')

/** A full stop after an initial or a listed abbreviation does not end a sentence. */
const SENTENCE_END = /(?<!\.|\b(?:St|Mt|Ft|Dr|Mr|Ms|Mrs|Sr|Jr|[A-Z]))\.+(?=\s|$)|[!?…。！？؟।]+|\n/g

/** A turn, normalised for pattern matching. All offsets are the same as in the original. */
export class Prose {
  /** With straight apostrophes. */
  readonly text: string
  readonly sentences: readonly Span[]
  readonly #quotations: readonly Span[]

  constructor(turn: string) {
    this.text = turn.replace(/[‘’ʼ]/g, "'").replace(/[\r\t\u00A0]/g, ' ')
    this.#quotations = [...this.text.matchAll(QUOTATION)].map(spanOf)
    const ends = [...this.text.matchAll(SENTENCE_END)].map((found) => spanOf(found).end)
    this.sentences = [...ends, turn.length].map((end, at) => ({ start: ends[at - 1] ?? 0, end }))
  }

  sentenceAt(position: number): Span {
    return this.sentences.find(({ end }) => position < end) ?? { start: position, end: position }
  }

  /** A span's text without its quotations. */
  ownWords({ start, end }: Span): string {
    const quotations = this.#quotations.filter((one) => one.start < end && start < one.end)
    const starts = [start, ...quotations.map((one) => one.end)]
    return starts.map((from, at) => this.text.slice(from, quotations[at]?.start ?? end)).join(' ')
  }

  /** Whether a span starts inside a quotation, after its first word. A quoted name on its own does not count. */
  isQuoted({ start }: Span): boolean {
    return this.#quotations.some(
      (quotation) => quotation.start + 1 < start && start < quotation.end,
    )
  }
}

export function spanOf({ index, 0: found }: RegExpExecArray): Span {
  return { start: index, end: index + found.length }
}
