export type {
  AdapterOptions,
  AdapterStep as Step,
  MemorySource,
} from './integrations/frameworks/link.ts'
export { memoryTools, recallFilter } from './integrations/frameworks/openai-agents/run.ts'
export {
  AsknownSession,
  type SessionOptions,
} from './integrations/frameworks/openai-agents/session.ts'
export type { ToolOptions } from './integrations/frameworks/tools.ts'
