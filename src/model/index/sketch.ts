import { meanOf, type Packed, toVector, type Vector } from './vectors.ts'

/**
 * A sketch is a binary quantisation of the vectors in a block of slots: one bit per dimension, for the side of the
 * block's mean on which the value lies. It estimates a cosine from an eighth of the bytes, as in RaBitQ (Gao and Long,
 * 2024). Sketches are stored as rows that change with their vectors, so a hook's new process needs no warm-up, and an
 * erasure has no cache to invalidate.
 *
 * The layout is the mean as floats, and then for each vector:
 *
 * | Bytes          | Field                                        |
 * | -------------- | -------------------------------------------- |
 * | 1              | its slot, counted from the block's first     |
 * | 4              | the scale factor of its bits, as a float     |
 * | dimensions / 8 | the bits                                     |
 */
export const SKETCH_SLOTS = 256

const FLOAT = 4
const HEAD = 1 + FLOAT

/** The bits are read this many bytes at a time, and padded to a multiple of it. */
const WORD = 4

const bytesFor = ({ length }: Float32Array): number => WORD * Math.ceil(length / 8 / WORD)

export function blockOf(slot: number): number {
  return Math.floor(slot / SKETCH_SLOTS)
}

export function toSketch(stored: readonly { slot: number; packed: Packed }[]): Buffer {
  const vectors = stored.map(({ packed }) => toVector(packed))
  const mean = meanOf(vectors)
  const stride = HEAD + bytesFor(mean)
  const sketch = Buffer.alloc(mean.length * FLOAT + vectors.length * stride)
  for (const [at, value] of mean.entries()) sketch.writeFloatLE(value, at * FLOAT)
  for (const [place, vector] of vectors.entries()) {
    const start = mean.length * FLOAT + place * stride
    let [sizes, squares] = [0, 0]
    for (let at = 0; at < mean.length; at++) {
      const offset = (vector[at] as number) - (mean[at] as number)
      sizes += Math.abs(offset)
      squares += offset * offset
      const byte = start + HEAD + (at >> 3)
      sketch[byte] = (sketch[byte] as number) | (Number(offset > 0) << (at & 7))
    }
    sketch[start] = (stored[place]?.slot ?? 0) % SKETCH_SLOTS
    sketch.writeFloatLE(squares / (sizes || 1), start + 1)
  }
  return sketch
}

/** Calls `found` for each vector of a sketch, with its slot in the block and its estimated cosine. */
export type Estimator = (sketch: Uint8Array, found: (slot: number, cosine: number) => void) => void

export function estimatorFor(query: Vector): Estimator {
  const bytes = bytesFor(query)
  const sums = sumsByByte(query, bytes)
  return (sketch, found) => {
    const view = new DataView(sketch.buffer, sketch.byteOffset, sketch.length)
    let ofMean = 0
    for (let at = 0; at < query.length; at++)
      ofMean += (query[at] as number) * view.getFloat32(at * FLOAT, true)
    for (let start = query.length * FLOAT; start < sketch.length; start += HEAD + bytes) {
      const sum = sumOf(sums, view, start + HEAD, bytes)
      found(sketch[start] as number, ofMean + sum * view.getFloat32(start + 1, true))
    }
  }
}

function sumOf(sums: Float32Array, sketch: DataView, start: number, bytes: number): number {
  let sum = 0
  for (let at = 0; at < bytes; at += WORD) {
    const [bits, first] = [sketch.getInt32(start + at, true), at << 8]
    sum +=
      (sums[first + (bits & 255)] as number) +
      (sums[first + 256 + ((bits >> 8) & 255)] as number) +
      ((sums[first + 512 + ((bits >> 16) & 255)] as number) +
        (sums[first + 768 + (bits >>> 24)] as number))
  }
  return sum
}

/** A lookup table: for each byte position and byte value, the dot product of the query with those eight signs. */
function sumsByByte(query: Vector, bytes: number): Float32Array {
  const sums = new Float32Array(bytes << 8)
  for (let byte = 0; byte < bytes; byte++) {
    const [eight, first] = [query.subarray(byte * 8, byte * 8 + 8), byte << 8]
    sums[first] = -eight.reduce((sum, value) => sum + value, 0)
    for (let bits = 1; bits < 256; bits++) {
      const highest = 31 - Math.clz32(bits)
      sums[first + bits] =
        (sums[first + (bits ^ (1 << highest))] as number) + 2 * (eight[highest] ?? 0)
    }
  }
  return sums
}
