import {
  BaseLlm,
  FunctionTool,
  InMemorySessionService,
  LlmAgent,
  LogLevel,
  PRELOAD_MEMORY,
  Runner,
  StreamingMode,
  setLogLevel,
} from '@google/adk'
import { AsknownMemoryService, CapturePlugin } from '../../../src/adk.ts'
import { FORECAST, joined, oneFor, PIECES, REPLY } from './script.ts'

setLogLevel(LogLevel.ERROR)

export function modelOf(script) {
  const said = (part, partial = false) => ({ content: { role: 'model', parts: [part] }, partial })
  return new (class extends BaseLlm {
    async *generateContentAsync({ config, contents }, stream) {
      const call = script.next([config.systemInstruction, contents])
      if (stream && !call) yield* PIECES.map((text) => said({ text }, true))
      yield said(call ? { functionCall: { name: call.name, args: call.input } } : { text: REPLY })
    }
  })({ model: 'scripted' })
}

export function start(script, memoryOf, options) {
  const memoryService = new AsknownMemoryService(({ userId }) => memoryOf(userId), options)
  const weather = new FunctionTool({ name: 'weather', description: '', execute: () => FORECAST })
  const agent = new LlmAgent({
    name: 'helper',
    instruction: 'Be brief.',
    model: modelOf(script),
    tools: [PRELOAD_MEMORY, weather],
  })
  const sessionService = new InMemorySessionService()
  const runner = new Runner({
    appName: 'shop',
    agent,
    sessionService,
    memoryService,
    plugins: [new CapturePlugin()],
  })
  const sessionOf = oneFor((userId, sessionId) =>
    sessionService.createSession({ appName: 'shop', userId, sessionId }),
  )
  return async ({ user, thread, text, stream = false }) => {
    const events = runner.runAsync({
      userId: user,
      sessionId: (await sessionOf(user, thread)).id,
      newMessage: { role: 'user', parts: [{ text }] },
      runConfig: { streamingMode: stream ? StreamingMode.SSE : StreamingMode.NONE },
    })
    return joined(events, ({ content, partial = false }) =>
      partial === stream ? content?.parts[0].text : '',
    )
  }
}
