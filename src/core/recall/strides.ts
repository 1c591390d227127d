/** The most candidates that are looked at in one query. */
const LONGEST_STRIDE = 65_536

/** Cuts a ranking into ever longer pieces, so that a deep search takes few queries. */
export function* strides<T>(ranking: Iterable<T>, first: number): Generator<T[]> {
  let length = first
  let stride: T[] = []
  for (const candidate of ranking) {
    if (stride.push(candidate) < length) continue
    yield stride
    stride = []
    length = Math.min(length * 4, LONGEST_STRIDE)
  }
  if (stride.length > 0) yield stride
}
