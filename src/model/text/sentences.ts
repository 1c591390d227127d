const MARKUP = /^\s*(?:[-*+•]|\d+[.)]|#+)\s+|(?<![\w*])\*\*(?=[^\s*])|(?<=[^\s*])\*\*(?![\w*])/g

/** A quotation or a piece of code stays in one sentence, whatever marks it has. */
const SENTENCE =
  /(?:"[^"]{0,600}"|“[^”]{0,600}”|`[^`]{0,600}`|\b(?:e\.g|i\.e|vs|etc)\.|[.!?](?![.!?]*(?:\s|$))|[^.!?。！？])+[.!?。！？]*/gi

/** The sentences of one line, without the marks of a list or a heading. */
export function sentencesIn(line: string): string[] {
  return (line.replace(MARKUP, '').match(SENTENCE) ?? []).map((one) => one.trim()).filter(Boolean)
}

const SET_APART = /^[ \t]*(```|~~~|""")[\s\S]*?(?:\1|$(?![\s\S]))|```[\s\S]*?```|^[ \t]*>.*/gm

/** A text with a mark in the place of each block of code, quotation and element. */
export function withoutBlocks(text: string, mark = ''): string {
  const plain = text.replace(/\r\n?/g, '\n').replace(SET_APART, mark)
  // All from the first tag to the last closing one goes. Pairing them would take a pass for each.
  const [start, end] = [plain.search(/<[a-z][\w-]*[^<>]{0,200}>/i), plain.lastIndexOf('</')]
  const close = plain.indexOf('>', end)
  return start >= 0 && end > start && close > 0
    ? plain.slice(0, start) + mark + plain.slice(close + 1)
    : plain
}
