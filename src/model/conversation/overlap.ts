/**
 * For each sent turn, whether it is already stored. Turns are compared as strings. The caller may send the whole
 * conversation, its latest part, or only the new turns, with edits and gaps.
 */
export function knownAmong(sent: readonly string[], stored: readonly string[]): boolean[] {
  const left = new Map<string, number>()
  for (const turn of stored.slice(startOfOverlap(sent, stored)))
    left.set(turn, (left.get(turn) ?? 0) + 1)
  // People repeat themselves, so each stored turn matches at most one sent turn.
  return sent.map((turn) => {
    const count = left.get(turn) ?? 0
    left.set(turn, count - 1)
    return count > 0
  })
}

/**
 * The index in `stored` at which the sent turns begin. A single shared "yes" proves nothing. An overlap needs two
 * consecutive turns, or a first turn that equals the thread's first or last, or all of the stored turns.
 */
function startOfOverlap(sent: readonly string[], stored: readonly string[]): number {
  const [present, given] = [new Set(stored), new Set(sent)]
  const opensAlike = sent.find((turn) => present.has(turn)) === stored[0]
  if (stored.every((turn) => given.has(turn))) return 0
  const pairAt = (turns: readonly string[], at: number): string => `${turns[at]}\n${turns[at + 1]}`
  const pairs = new Set(stored.slice(1).map((_, at) => pairAt(stored, at)))
  const from = sent.findIndex((_, at) => pairs.has(pairAt(sent, at)))
  if (from < 0) return opensAlike ? 0 : stored.length - Number(sent[0] === stored.at(-1))

  let best = { at: 0, length: 0 }
  for (let at = 0; at + best.length < stored.length; at++) {
    let length = 0
    while (at + length < stored.length && stored[at + length] === sent[from + length]) length++
    if (length > best.length) best = { at, length }
    if (from + length === sent.length) break
  }
  // The turns before the matching pair may be stored too, separated from it by an erased or edited turn.
  const start = Math.max(0, best.at - from)
  // A later part may begin with the same "hello" as the thread does.
  return opensAlike && stored[start] !== sent[0] ? 0 : start
}
