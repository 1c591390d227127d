export {
  type MemoryHandlersOptions,
  memoryHandlers,
} from './integrations/frameworks/anthropic/handlers.ts'
export type { AdapterOptions, MemorySource, Step } from './integrations/frameworks/link.ts'
