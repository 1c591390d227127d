export { type AdkUser, AsknownMemoryService, CapturePlugin } from './integrations/frameworks/adk.ts'
export type { ChatOptions } from './integrations/frameworks/chat.ts'
export type { AdapterOptions, AdapterStep as Step } from './integrations/frameworks/link.ts'
