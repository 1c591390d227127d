export { type AdkUser, AsknownMemoryService } from './integrations/frameworks/adk.ts'
export type { ChatOptions } from './integrations/frameworks/chat.ts'
