/**
 * Which of the turns that were sent are stored already. Equal strings are equal turns. What is sent
 * may be the whole conversation, its latest part, or only what is new, with edits and gaps.
 */
export function knownAmong(sent: readonly string[], stored: readonly string[]): boolean[] {
  const left = new Map<string, number>()
  for (const turn of stored.slice(startOfOverlap(sent, stored)))
    left.set(turn, (left.get(turn) ?? 0) + 1)
  // People repeat themselves, so each stored turn accounts for one that was sent, and no more.
  return sent.map((turn) => {
    const count = left.get(turn) ?? 0
    left.set(turn, count - 1)
    return count > 0
  })
}

/**
 * Where in the stored turns the sent ones begin. One "yes" in common shows nothing: it takes two
 * turns in a row, or a first one that is the thread's own first or last, or all of them.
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
  // The turns before that pair may be there too, with one between that was erased or edited.
  const start = Math.max(0, best.at - from)
  // A later part may begin with the same "hello" as the thread does.
  return opensAlike && stored[start] !== sent[0] ? 0 : start
}
