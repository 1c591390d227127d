const MARKUP = /^\s*(?:[-*+•]|\d+[.)]|#+)\s+|(?<![\w*])\*\*(?=[^\s*])|(?<=[^\s*])\*\*(?![\w*])/g

/** A quotation or a piece of code stays in one sentence, whatever marks it has. */
const SENTENCE =
  /(?:"[^"]{0,600}"|“[^”]{0,600}”|`[^`]{0,600}`|\b(?:e\.g|i\.e|vs|etc)\.|[.!?](?![.!?]*(?:\s|$))|[^.!?。！？])+[.!?。！？]*/gi

/** The sentences of one line, without the marks of a list or a heading. */
export function sentencesIn(line: string): string[] {
  return (line.replace(MARKUP, '').match(SENTENCE) ?? []).map((one) => one.trim()).filter(Boolean)
}

const SET_APART =
  /^[ \t]*(```|~~~|""")[\s\S]*?(?:\1|$(?![\s\S]))|```[\s\S]*?```|^[ \t]*>.*|<([\w-]+)[^<>]{0,200}>[\s\S]{0,100000}?<\/\2>/gm

/** A text with a mark in the place of each block of code, quotation and element. */
export function withoutBlocks(text: string, mark = ''): string {
  return text.replace(/\r\n?/g, '\n').replace(SET_APART, mark)
}
