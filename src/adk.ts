export { type AdkUser, AsknownMemoryService, CapturePlugin } from './integrations/frameworks/adk.ts'
export type { ChatOptions } from './integrations/frameworks/chat.ts'
