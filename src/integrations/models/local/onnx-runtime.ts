import { createRequire } from 'node:module'
import type * as Onnx from 'onnxruntime-common'
import { codeOf } from '../../../model/errors.ts'
import type { Network } from '../transformer/network.ts'

const PACKAGE = 'onnxruntime-node'

/** Runs a graph that Asknown's own kernels cannot, with the application's ONNX Runtime. */
export async function onOnnxRuntime(
  graph: string,
): Promise<{ run: Network; close(): Promise<void> }> {
  const { InferenceSession, Tensor } = loadRuntime()
  // Log only fatal errors: standard output may carry a protocol such as MCP, and failures are thrown anyway.
  const session = await InferenceSession.create(graph, { logSeverityLevel: 4 })
  const run: Network = async ({ ids, types }) => {
    const inputs: Record<string, number[]> = {
      input_ids: ids,
      token_type_ids: ids.map((_, at) => types[at] ?? 0),
      attention_mask: ids.map(() => 1),
      position_ids: ids.map((_, at) => at),
    }
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(inputs[name] ?? [], BigInt)
      return [name, new Tensor('int64', values, [1, ids.length])]
    })
    const outputs = await session.run(Object.fromEntries(feeds))
    const { data, dims } =
      outputs.sentence_embedding ?? (outputs[session.outputNames[0] ?? ''] as Onnx.Tensor)
    return { values: data as Float32Array, width: dims.at(-1) ?? data.length }
  }
  return { run, close: () => session.release() }
}

function loadRuntime(): typeof Onnx {
  // The runtime reads this variable when it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1'
  try {
    return createRequire(import.meta.url)(PACKAGE)
  } catch (error) {
    if (codeOf(error) !== 'MODULE_NOT_FOUND') throw error
    throw new Error(
      `it is not a BERT or ModernBERT model, so install ${PACKAGE} beside asknown to run it`,
    )
  }
}
