const MARKUP = /^\s*(?:[-*+•]|\d+[.)]|#+)\s+|(?<![\w*])\*\*(?=[^\s*])|(?<=[^\s*])\*\*(?![\w*])/g

/** A quotation or inline code is never split, whatever punctuation it contains. */
const SENTENCE =
  /(?:"[^"]{0,600}"|“[^”]{0,600}”|`[^`]{0,600}`|\b(?:e\.g|i\.e|vs|etc)\.|[.!?](?![.!?]*(?:\s|$))|[^.!?。！？])+[.!?。！？]*/gi

/** The sentences of one line, without list, heading or bold markup. */
export function sentencesIn(line: string): string[] {
  return (line.replace(MARKUP, '').match(SENTENCE) ?? []).map((one) => one.trim()).filter(Boolean)
}

const SET_APART = /^[ \t]*(```|~~~|""")[\s\S]*?(?:\1|$(?![\s\S]))|```[\s\S]*?```|^[ \t]*>.*/gm

/** Replaces each code block, block quote and HTML element with `mark`. */
export function withoutBlocks(text: string, mark = ''): string {
  const plain = text.replace(/\r\n?/g, '\n').replace(SET_APART, mark)
  // Remove everything from the first tag to the last closing tag. Pairing tags would take a pass for each.
  const [start, end] = [plain.search(/<[a-z][\w-]*[^<>]{0,200}>/i), plain.lastIndexOf('</')]
  const close = plain.indexOf('>', end)
  return start >= 0 && end > start && close > 0
    ? plain.slice(0, start) + mark + plain.slice(close + 1)
    : plain
}
