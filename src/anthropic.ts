export {
  type MemoryHandlersOptions,
  memoryHandlers,
} from './integrations/frameworks/anthropic/handlers.ts'
export type {
  AdapterOptions,
  AdapterStep as Step,
  MemorySource,
} from './integrations/frameworks/link.ts'
