/**
 * How long a long-running task may block the event loop, in milliseconds. Another call needs up to a dozen turns of the
 * loop, and can wait this long at each.
 */
const SLICE = 1

/** When `isSliceOver` was first called in the current turn of the event loop. */
let began: number | undefined

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve))
}

function endTurn(): void {
  began = undefined
}

/** Whether long-running work has used up its time slice in this turn of the event loop. */
export function isSliceOver(): boolean {
  const now = performance.now()
  if (began === undefined) setImmediate(endTurn)
  began ??= now
  return now - began > SLICE
}

/** Yields to the event loop. Long-running work calls this between steps, so that it does not block other tenants. */
export async function giveWay(): Promise<void> {
  if (isSliceOver()) await nextTurn()
}

/** Like `map`, but yields to the event loop during a long list. */
export async function mapPaced<T, Result>(
  items: Iterable<T>,
  map: (item: T, at: number) => Result,
): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) {
    if (results.length > 0 && isSliceOver()) await nextTurn()
    results.push(map(item, results.length))
  }
  return results
}
