/** The source of a group that matches any of the patterns, so that each can have its own line. */
export function anyOf(...patterns: (RegExp | string)[]): string {
  return `(?:${patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|')})`
}
