import { PbfReader } from 'pbf'
import { aligned, type PublishedWeights, type Tensor } from './tensor.ts'

// The numbers of the fields and element types are those of ONNX's `onnx.proto`.
const ELEMENTS: Record<number, new (bytes: ArrayBuffer) => ArrayLike<number>> = {
  1: Float32Array,
  2: Uint8Array,
  3: Int8Array,
}

interface Stored {
  name: string
  type: number
  shape: number[]
  /** The values are in one of these two. */
  raw?: Uint8Array
  listed: number[]
}

interface Node {
  name: string
  inputs: string[]
}

interface Graph {
  nodes: Node[]
  stored: Map<string, Stored>
}

/** PyTorch's name for a linear layer's matrix product, such as `/encoder/layer.0/output/dense/MatMul`. */
const PRODUCT = /^\/(.+)\/MatMul(?:_quant)?$/

const QUANTISED = /_quantized$/

/** Reads the weights of a graph that PyTorch exported, even if ONNX Runtime has since quantised it. */
export function readOnnxWeights(file: Uint8Array): PublishedWeights {
  const graph: Graph = { nodes: [], stored: new Map() }
  new PbfReader(file).readFields((field, _, model) => {
    if (field === 7) model.readMessage(readGraph, graph)
  }, undefined)

  const weights = new Map<string, () => Tensor>()
  for (const [name, stored] of graph.stored) {
    const plain = name.replace(QUANTISED, '')
    if (/\.(?:weight|bias)$/.test(plain)) weights.set(plain, () => decode(stored, graph))
  }
  // The exporter transposes a linear layer's matrix, which thus loses its name.
  for (const { name, inputs } of graph.nodes) {
    const [layer, stored] = [PRODUCT.exec(name)?.[1], graph.stored.get(inputs[1] ?? '')]
    if (layer && stored)
      weights.set(`${layer.replaceAll('/', '.')}.weight`, () => transpose(decode(stored, graph)))
  }
  return weights
}

function readGraph(field: number, { nodes, stored }: Graph, reader: PbfReader): void {
  if (field === 1) nodes.push(reader.readMessage(readNode, { name: '', inputs: [] }))
  if (field !== 5) return
  const one = reader.readMessage(readStored, { name: '', type: 0, shape: [], listed: [] })
  if (one.type in ELEMENTS) stored.set(one.name, one)
}

function readNode(field: number, node: Node, reader: PbfReader): void {
  if (field === 1) node.inputs.push(reader.readString())
  else if (field === 3) node.name = reader.readString()
}

function readStored(field: number, stored: Stored, reader: PbfReader): void {
  if (field === 1) reader.readPackedVarint(stored.shape)
  else if (field === 2) stored.type = reader.readVarint()
  else if (field === 4) reader.readPackedFloat(stored.listed)
  else if (field === 5) reader.readPackedVarint(stored.listed, true)
  else if (field === 8) stored.name = reader.readString()
  else if (field === 9) stored.raw = reader.readBytes()
}

function valuesOf(stored: Stored | undefined): ArrayLike<number> {
  const Elements = ELEMENTS[stored?.type ?? 0]
  return stored?.raw && Elements ? new Elements(aligned(stored.raw)) : (stored?.listed ?? [])
}

/** A quantised tensor has a scale and a zero point: one of each, or one for each column. */
function decode(tensor: Stored, { stored }: Graph): Tensor {
  const { name, shape } = tensor
  const data = new Float32Array(valuesOf(tensor))
  if (!QUANTISED.test(name)) return { shape, data }
  const scales = valuesOf(stored.get(name.replace(QUANTISED, '_scale')))
  const zeros = valuesOf(stored.get(name.replace(QUANTISED, '_zero_point')))
  const restored = (value: number, at: number): number =>
    (value - (zeros[at % zeros.length] ?? 0)) * (scales[at % scales.length] ?? 0)
  return { shape, data: data.map(restored) }
}

function transpose({ shape: [rows = 0, columns = 0], data }: Tensor): Tensor {
  return {
    shape: [columns, rows],
    data: data.map((_, at) => data[(at % rows) * columns + Math.floor(at / rows)] ?? 0),
  }
}
