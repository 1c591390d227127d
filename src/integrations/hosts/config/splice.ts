export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

export function splice(text: string, start: number, end: number, content = ''): string {
  return text.slice(0, start) + content + text.slice(end)
}

/** The offset at which the line around `offset` ends. */
export function endOfLine(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/)
}

/** Adds lines at the end, after a blank one. */
export function withBlock(text: string, block: string): string {
  const eol = lineEndOf(text)
  const lines = block.replaceAll('\n', eol)
  if (text === '') return lines + eol
  const end = text.replace(/\r?\n$/, '').length
  return splice(text, end, end, eol + eol + lines)
}

/** Takes out the lines from `start` to `end`, in a way that undoes `withBlock`. */
export function withoutBlock(text: string, start: number, end: number): string {
  const before = text.slice(0, start).replace(/(?:\r?\n){0,2}(?<![ \t])[ \t]*$/, '')
  const after = text.slice(endOfLine(text, end))
  return start === 0 ? after.replace(/^(?:\r?\n){1,2}/, '') : before + after
}
