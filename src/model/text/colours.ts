// biome-ignore lint/suspicious/noControlCharactersInRegex: the escape is what is looked for
const COLOUR_CODE = /\x1b\[[\d;]{0,32}[mK]/g

/**
 * The text with spaces in place of a terminal's colour codes, which would otherwise stick to the
 * word after them. Its length stays the same.
 */
export function blankColours(text: string): string {
  return text.replace(COLOUR_CODE, (code) => ' '.repeat(code.length))
}
