import type { Bookmark } from './bookmark.ts'
import type { HookClient } from './client.ts'
import type { Conversation } from './conversation.ts'
import type { HookEvent } from './event.ts'

/** One hook event, with everything needed to answer it. */
export interface HookContext {
  event: HookEvent
  client: HookClient
  bookmark: Bookmark
  conversation: Conversation
}
