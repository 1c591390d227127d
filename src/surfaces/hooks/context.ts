import type { Bookmark } from './bookmark.ts'
import type { HookClient } from './client.ts'
import type { Conversation } from './conversation.ts'
import type { HookEvent } from './event.ts'

/** One event, with all that answering it takes. */
export interface HookContext {
  event: HookEvent
  client: HookClient
  bookmark: Bookmark
  conversation: Conversation
}
