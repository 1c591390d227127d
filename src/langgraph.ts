export type { ChatOptions } from './integrations/frameworks/chat.ts'
export { memoryMiddleware } from './integrations/frameworks/langgraph/middleware.ts'
export { AsknownRetriever } from './integrations/frameworks/langgraph/retriever.ts'
export { AsknownStore, type StoreOptions } from './integrations/frameworks/langgraph/store.ts'
export type {
  AdapterOptions,
  AdapterStep as Step,
  MemorySource,
} from './integrations/frameworks/link.ts'
export type { ToolOptions } from './integrations/frameworks/tools.ts'
