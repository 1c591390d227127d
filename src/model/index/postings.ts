/**
 * A posting list says which memories of one block contain a term, and how often. Each posting is two bytes: twelve bits
 * for the memory's offset in the block, and four for the frequency.
 */
export const BLOCK_SLOTS = 4096
const POSTING_BYTES = 2

/** The frequencies that four bits stand for. BM25 hardly tells large ones apart. */
const FREQUENCIES = [1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40, 64, 128, 256, 512, 1024]

export function blockOf(slot: number): number {
  return Math.floor(slot / BLOCK_SLOTS)
}

export function toPosting(slot: number, frequency: number): number {
  const step = frequency <= 6 ? frequency - 1 : FREQUENCIES.findLastIndex((f) => f <= frequency)
  return (slot % BLOCK_SLOTS) * FREQUENCIES.length + step
}

export function packPostings(postings: readonly number[]): Buffer {
  const list = Buffer.allocUnsafe(postings.length * POSTING_BYTES)
  for (let at = 0; at < postings.length; at++)
    list.writeUInt16BE(postings[at] ?? 0, at * POSTING_BYTES)
  return list
}

export function postingsIn(list: Uint8Array): number {
  return list.length / POSTING_BYTES
}

export function eachPosting(
  list: Uint8Array,
  visit: (offset: number, frequency: number) => void,
): void {
  for (let at = 0; at < list.length; at += POSTING_BYTES) {
    const posting = ((list[at] ?? 0) << 8) | (list[at + 1] ?? 0)
    visit(posting >> 4, FREQUENCIES[posting & 0xf] ?? 1)
  }
}

/** The list without the postings at these offsets in its block. */
export function withoutPostings(list: Uint8Array, offsets: ReadonlySet<number>): Buffer {
  const kept: number[] = []
  eachPosting(list, (offset, frequency) => {
    if (!offsets.has(offset)) kept.push(toPosting(offset, frequency))
  })
  return packPostings(kept)
}
