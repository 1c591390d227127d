const USAGE = { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 }

export const geminiContent = {
  path: ':streamGenerateContent',
  events({ text, call }) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text }
    const candidate = { index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }
    return [{ candidates: [candidate], usageMetadata: USAGE }]
  },
}
