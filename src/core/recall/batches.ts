/** The most candidates in one query. */
const LARGEST_BATCH = 65_536

/** Splits a ranking into batches of growing size, so that a deep search takes few queries. */
export function* growingBatches<T>(ranking: Iterable<T>, first: number): Generator<T[]> {
  let length = first
  let batch: T[] = []
  for (const candidate of ranking) {
    if (batch.push(candidate) < length) continue
    yield batch
    batch = []
    length = Math.min(length * 4, LARGEST_BATCH)
  }
  if (batch.length > 0) yield batch
}
