const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g

/** Control characters but tab and line feed, and the marks that reorder the text around them. */
const CONTROL = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu

/** Makes text safe to show in a terminal or a prompt: normalises line breaks, and replaces control characters. */
export function printable(text: string): string {
  return text.replace(LINE_BREAK, '\n').replace(CONTROL, '\uFFFD')
}
