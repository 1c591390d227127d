export interface Tensor {
  /** A matrix has a row for each output, or for each token. */
  shape: number[]
  data: Float32Array
}

/** A model's published weights, by their names in PyTorch. Each is decoded when it is asked for. */
export type PublishedWeights = ReadonlyMap<string, () => Tensor>

/** Copies the bytes, since they may not be aligned in their file. */
export function aligned(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer
}
