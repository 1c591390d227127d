import { closeSync, openSync, readSync } from 'node:fs'
import type { PublishedWeights, Tensor } from './tensor.ts'

/** Where a tensor lies in the file. A matrix is a float scale for each row and then its bytes; a vector is floats. */
export interface TensorLocation {
  offset: number
  shape: number[]
}

/** The model is not of a kind that the kernels run. */
export class UnknownModel extends Error {}

export const FLOAT_BYTES = 4
const LARGEST_BYTE = 127

/**
 * Packs the weights into one file, with matrices at 8 bits, and returns each tensor's location. A
 * prefix such as `bert.` is dropped from names.
 */
export function packWeights(published: PublishedWeights): {
  parts: Uint8Array[]
  places: Record<string, TensorLocation>
} {
  const parts: Uint8Array[] = []
  const places: Record<string, TensorLocation> = {}
  let offset = 0
  for (const [name, decode] of published) {
    const tensor = decode()
    places[name.replace(/^(?:bert|model)\./, '')] = { offset, shape: tensor.shape }
    for (const { buffer } of tensor.shape.length === 2 ? quantise(tensor) : [tensor.data]) {
      parts.push(new Uint8Array(buffer))
      offset += buffer.byteLength
    }
  }
  return { parts, places }
}

function quantise({ data, shape: [rows = 0, width = 0] }: Tensor): [Float32Array, Int8Array] {
  const [scales, bytes] = [new Float32Array(rows), new Int8Array(data.length)]
  for (let row = 0; row < rows; row++) {
    const values = data.subarray(row * width, (row + 1) * width)
    const scale = values.reduce((most, one) => Math.max(most, Math.abs(one)), 0) / LARGEST_BYTE
    scales[row] = scale
    bytes.set(
      values.map((value) => Math.round(value / scale)),
      row * width,
    )
  }
  return [scales, bytes]
}

/** Reads a packed file on demand. Most of it is the token embedding table, of which a text needs only a few rows. */
export class WeightsFile {
  readonly #file: number
  readonly #places: Readonly<Record<string, TensorLocation>>

  constructor(path: string, places: Readonly<Record<string, TensorLocation>>) {
    this.#file = openSync(path, 'r')
    this.#places = places
  }

  has(name: string): boolean {
    return name in this.#places
  }

  shapeOf(name: string): number[] {
    return this.#placeOf(name).shape
  }

  /** Fills `target` from a tensor, starting `skip` bytes in. */
  read<Target extends NodeJS.ArrayBufferView>(name: string, target: Target, skip = 0): Target {
    const count = readSync(this.#file, target, { position: this.#placeOf(name).offset + skip })
    if (count < target.byteLength) throw new Error('its weights are cut short')
    return target
  }

  /** The scales and then the bytes of some rows of a matrix. */
  readRows(name: string, first: number, scales: Float32Array, bytes: Int8Array): void {
    const [rows = 0, width = 0] = this.shapeOf(name)
    this.read(name, scales, first * FLOAT_BYTES)
    this.read(name, bytes, rows * FLOAT_BYTES + first * width)
  }

  /** Adds a row of a matrix to `sum`. */
  addRow(name: string, row: number, sum: Float32Array): Float32Array {
    const [scales, bytes] = [new Float32Array(1), new Int8Array(sum.length)]
    this.readRows(name, row, scales, bytes)
    const [scale = 0] = scales
    for (let at = 0; at < sum.length; at++)
      sum[at] = (sum[at] as number) + scale * (bytes[at] as number)
    return sum
  }

  close(): void {
    closeSync(this.#file)
  }

  #placeOf(name: string): TensorLocation {
    const place = this.#places[name]
    if (!place) throw new UnknownModel(`it has no weights named ${name}`)
    return place
  }
}
