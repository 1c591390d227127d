import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { MOST_TOKENS } from './network.ts'
import { FLOAT_BYTES, type WeightsFile } from './weights.ts'

/** The functions of `kernels/transformer.ts`. */
type Kernels = Record<
  'quantise' | 'multiply' | 'add' | 'normalise' | 'gelu' | 'silu' | 'gate' | 'rotate' | 'attend',
  (...numbers: number[]) => void
>

/** The part of WebAssembly's interface that is used, which Node's types lack. */
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => { buffer: ArrayBuffer; grow(pages: number): void }
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object, imports: object) => { exports: Kernels }
}

const PAGE_BYTES = 65_536
const ALIGNMENT = 64

/** A buffer with one row of floats for each token. */
export interface Rows {
  at: number
  width: number
}

/** Reads one set of rows, and writes another. */
export type Layer = (from: Rows, to: Rows) => void

/**
 * A model's weights in WebAssembly memory, and the operations of a transformer, with 8-bit weights and 16-bit
 * activations. It runs one text at a time. These 4 KB of kernels replace ONNX Runtime, which is a 300 MB download, and
 * whose WebAssembly build takes 0.8 s to return a first vector: too slow for a hook.
 */
export class Machine {
  /** How many tokens the text has. */
  #count = 0
  #used = ALIGNMENT
  readonly #memory = new WebAssembly.Memory({ initial: 1 })
  readonly #kernels: Kernels
  readonly #weights: WeightsFile
  readonly #scratch: { quantised: number; scales: number; scores: number }

  /** `widest` is the largest input width of any layer. */
  constructor(weights: WeightsFile, widest: number) {
    const code = readFileSync(createRequire(import.meta.url).resolve('#kernels'))
    const imports = { env: { memory: this.#memory } }
    this.#kernels = new WebAssembly.Instance(new WebAssembly.Module(code), imports).exports
    this.#weights = weights
    this.#scratch = {
      quantised: this.rows(widest / 2).at,
      scales: this.rows(1).at,
      scores: this.rows(2).at,
    }
  }

  rows(width: number): Rows {
    return { at: this.#allocate(MOST_TOKENS * width * FLOAT_BYTES), width }
  }

  /** Starts a text. `fill` adds each token's embeddings to a row of zeros. */
  begin(
    { at, width }: Rows,
    count: number,
    fill: (row: Float32Array, token: number) => void,
  ): void {
    this.#count = count
    for (let token = 0; token < count; token++)
      fill(this.#floats(at + token * width * FLOAT_BYTES, width).fill(0), token)
  }

  copyOf({ at, width }: Rows): Float32Array {
    return this.#floats(at, this.#count * width).slice()
  }

  /** A linear layer, or one of several equal parts of it. */
  linear(name: string, part = 0, parts = 1): Layer {
    const [all = 0, width = 0] = this.#weights.shapeOf(`${name}.weight`)
    const outputs = all / parts
    const [scales, matrix] = [
      this.#allocate(outputs * FLOAT_BYTES),
      this.#allocate(outputs * width),
    ]
    const bytes = new Int8Array(this.#memory.buffer, matrix, outputs * width)
    this.#weights.readRows(`${name}.weight`, part * outputs, this.#floats(scales, outputs), bytes)
    const biases = this.#biasesOf(name, outputs, part * outputs)
    const { quantised, scales: inputScales } = this.#scratch
    const layer = [width, matrix, scales, biases, outputs]
    return (from, to) => {
      this.#kernels.quantise(from.at, this.#count, width, quantised, inputScales)
      this.#kernels.multiply(quantised, inputScales, this.#count, ...layer, to.at)
    }
  }

  normalisation(name: string, epsilon: number): Layer {
    const [width = 0] = this.#weights.shapeOf(`${name}.weight`)
    const gains = this.#allocate(width * FLOAT_BYTES)
    this.#weights.read(`${name}.weight`, this.#floats(gains, width))
    const biases = this.#biasesOf(name, width)
    return (from, to) =>
      this.#kernels.normalise(from.at, this.#count, width, gains, biases, epsilon, to.at)
  }

  /** Rotary position embeddings (RoPE), with `base` as theta. */
  rotation(headWidth: number, base: number): (rows: Rows) => void {
    const angles = this.rows(headWidth)
    const half = headWidth / 2
    this.begin(angles, MOST_TOKENS, (row, position) => {
      for (let at = 0; at < half; at++) {
        const angle = position / base ** (at / half)
        row[at] = Math.cos(angle)
        row[half + at] = Math.sin(angle)
      }
    })
    return ({ at, width }) => this.#kernels.rotate(at, this.#count, width, headWidth, angles.at)
  }

  /** Each token attends to those at most `reach` away. */
  attend(
    [queries, keys, values]: readonly [Rows, Rows, Rows],
    to: Rows,
    { headWidth, reach = MOST_TOKENS }: { headWidth: number; reach?: number | undefined },
  ): void {
    const sizes = [this.#count, to.width, headWidth, reach]
    this.#kernels.attend(queries.at, keys.at, values.at, ...sizes, this.#scratch.scores, to.at)
  }

  activate(activation: 'gelu' | 'silu', { at, width }: Rows): void {
    this.#kernels[activation](at, this.#count * width)
  }

  /** Adds `other` to the rows, or multiplies them by it, element-wise. */
  combine(how: 'add' | 'gate', { at, width }: Rows, other: Rows): void {
    this.#kernels[how](at, other.at, this.#count * width)
  }

  /** Zeros, if the layer has none. */
  #biasesOf(layer: string, count: number, first = 0): number {
    const at = this.#allocate(count * FLOAT_BYTES)
    if (this.#weights.has(`${layer}.bias`))
      this.#weights.read(`${layer}.bias`, this.#floats(at, count), first * FLOAT_BYTES)
    return at
  }

  #floats(at: number, count: number): Float32Array {
    return new Float32Array(this.#memory.buffer, at, count)
  }

  #allocate(bytes: number): number {
    const at = this.#used
    this.#used += Math.ceil(bytes / ALIGNMENT) * ALIGNMENT
    // Growing is slow, so at least double the memory. Untouched pages cost nothing.
    if (this.#used > this.#memory.buffer.byteLength)
      this.#memory.grow(Math.ceil(this.#used / PAGE_BYTES))
    return at
  }
}
