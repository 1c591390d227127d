export type { ChatOptions } from './integrations/frameworks/chat.ts'
export type { AdapterOptions, AdapterStep as Step } from './integrations/frameworks/link.ts'
export {
  AsknownBlock,
  AsknownMemory,
  type LlamaOptions,
} from './integrations/frameworks/llamaindex.ts'
