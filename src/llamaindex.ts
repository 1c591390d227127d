export type { ChatOptions } from './integrations/frameworks/chat.ts'
export {
  AsknownBlock,
  AsknownMemory,
  type LlamaOptions,
} from './integrations/frameworks/llamaindex.ts'
