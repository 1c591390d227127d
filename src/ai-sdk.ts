export { type AiTools, memoryMiddleware, memoryTools } from './integrations/frameworks/ai-sdk.ts'
export type { ChatOptions } from './integrations/frameworks/chat.ts'
export type {
  AdapterOptions,
  AdapterStep as Step,
  MemorySource,
} from './integrations/frameworks/link.ts'
export type { ToolOptions } from './integrations/frameworks/tools.ts'
