/** A vector of length 1, or all zeros. The dot product of two is their cosine. */
export type Vector = Float32Array

export function toVector(values: ArrayLike<number>): Vector {
  const vector = new Float32Array(values)
  const length = Math.sqrt(dot(vector, vector)) || 1
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] as number) / length
  return vector
}

export function dot(a: Vector, b: Vector): number {
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0)
  return sum
}

/** A vector quantised for storage, with a signed byte for each dimension. Only its direction is meaningful. */
export type Packed = Int8Array

const LARGEST_BYTE = 127

export function pack(vector: Vector): Packed {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
  return new Int8Array(vector.map((value) => Math.round((LARGEST_BYTE * value) / largest)))
}

export function cosineWith(query: Vector, packed: Packed): number {
  let [product, squares] = [0, 0]
  for (let at = 0; at < packed.length; at++) {
    const value = packed[at] as number
    product += (query[at] as number) * value
    squares += value * value
  }
  return product / (Math.sqrt(squares) || 1)
}

export function meanOf(vectors: readonly Vector[]): Float32Array {
  const mean = new Float32Array(vectors[0]?.length ?? 0)
  for (const vector of vectors)
    for (let at = 0; at < mean.length; at++)
      mean[at] = (mean[at] as number) + (vector[at] as number) / vectors.length
  return mean
}
