/** Where a secret lies in a text, and what kind it is. */
export interface SecretMatch {
  kind: string
  start: number
  end: number
}

export type Detector = (text: string) => Iterable<SecretMatch>

/**
 * Finds the matches of a pattern with the flags `gd`. The secret is the group named `secret`, or
 * else the whole match.
 */
export function matching(
  kind: string,
  pattern: RegExp,
  confirm: (secret: string, match: RegExpExecArray) => boolean = () => true,
): Detector {
  function* findIn(text: string): Generator<SecretMatch> {
    for (const match of text.matchAll(pattern)) {
      const whole = [match.index, match.index + match[0].length] as const
      const [start, end] = match.indices?.groups?.secret ?? whole
      if (end > start && confirm(text.slice(start, end), match)) yield { kind, start, end }
    }
  }
  // Most texts contain no secret, and `search` is cheaper than `matchAll`, which copies the pattern.
  return (text) => (text.search(pattern) < 0 ? [] : findIn(text))
}

/** Sorts findings and merges those that overlap. A merged finding has the kind of the first. */
export function merged(findings: readonly SecretMatch[]): SecretMatch[] {
  const apart: SecretMatch[] = []
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1)
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end)
    else apart.push({ ...finding })
  }
  return apart
}

export function markFor(kind: string): string {
  return `[REDACTED:${kind}]`
}

/** Replaces each finding with its placeholder. The findings must be sorted and must not overlap. */
export function withMarks(text: string, findings: readonly SecretMatch[]): string {
  const marked = findings.map(
    ({ kind, start }, at) => text.slice(findings[at - 1]?.end ?? 0, start) + markFor(kind),
  )
  return marked.join('') + text.slice(findings.at(-1)?.end ?? 0)
}
