import type { Bookmark } from './bookmark.ts'
import type { Conversation } from './conversation.ts'
import type { HookEvent } from './event.ts'
import type { Visitor } from './visit.ts'

/** One event, with all that answering it takes. */
export interface Occasion {
  event: HookEvent
  visitor: Visitor
  bookmark: Bookmark
  conversation: Conversation
}
