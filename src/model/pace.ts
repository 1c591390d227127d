/** In milliseconds. A call takes up to a dozen turns of the event loop, and waits this long at each. */
const SLICE = 1

/** When long work first asked, in this turn of the event loop. */
let began: number | undefined

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve))
}

function endTurn(): void {
  began = undefined
}

/** Whether long work has held the event loop for its share of this turn. */
export function isSliceOver(): boolean {
  const now = performance.now()
  if (began === undefined) setImmediate(endTurn)
  began ??= now
  return now - began > SLICE
}

/** Long work calls this between its steps, so that it holds up no other tenant's call. */
export async function giveWay(): Promise<void> {
  if (isSliceOver()) await nextTurn()
}

/** As `map`, for a list that may be long. */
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
