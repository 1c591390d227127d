import { Agent, run, setTracingDisabled, tool } from '@openai/agents'
import {
  assistantMessage,
  functionCall,
  modelResponder,
  ScriptedModel,
} from '@openai/agents/testing'
import * as z from 'zod'
import { AsknownSession, recallFilter } from '../../../src/openai-agents.ts'
import { FORECAST, joined, REPLY } from './script.ts'

setTracingDisabled(true)

export function modelOf(script) {
  const step = modelResponder(({ request: { systemInstructions, input } }) => {
    const call = script.next([systemInstructions, input])
    return [
      call ? functionCall(call.name, call.input, { callId: call.id }) : assistantMessage(REPLY),
    ]
  })
  return new ScriptedModel(Array(50).fill(step))
}

export function start(script, memoryOf, options) {
  const parameters = z.object({})
  const tools = [tool({ name: 'weather', description: '', parameters, execute: () => FORECAST })]
  const agent = new Agent({
    name: 'helper',
    instructions: 'Be brief.',
    model: modelOf(script),
    tools,
  })
  const memory = ({ user }) => memoryOf(user)
  const callModelInputFilter = recallFilter(memory, options)
  return async ({ user, thread, text, stream }) => {
    const session = new AsknownSession(memory, { ...options, sessionId: thread })
    const result = await run(agent, text, {
      context: { user },
      session,
      callModelInputFilter,
      stream,
    })
    if (!stream) return result.finalOutput
    const reply = await joined(result.toTextStream())
    await result.completed
    return reply
  }
}
