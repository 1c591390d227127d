import { rememberEach } from '../../core/write/remember.ts'
import { projectAround } from '../../integrations/git/project.ts'
import { memoryInput } from '../../model/memory-input.ts'
import { screen } from '../../model/screening/screen.ts'
import { durableIn, type Said } from '../../model/text/durable.ts'
import type { Conversation } from './conversation.ts'
import type { HookEvent } from './event.ts'
import { saidSince } from './transcript.ts'
import { type Visitor, visit } from './visit.ts'

/** More at a time would bury the review queue. */
const MOST_PROPOSALS = 5

/** Proposes for review what was said to last, since the last time. Nothing else is kept. */
export async function capture(
  { transcript_path: transcript, last_assistant_message: last }: HookEvent,
  visitor: Visitor,
  conversation: Conversation,
): Promise<void> {
  const { said, bytes } = await saidSince(transcript, conversation.bytesRead)
  const closing: Said[] = last ? [{ speaker: 'assistant', text: last }] : []
  const proposals = durableIn([...said, ...closing])
    .map((durable) => ({ ...durable, propose: true }))
    // The screen would hold it against the host, which only passes it on.
    .filter((proposal) => !screen(memoryInput.parse(proposal), 'agent'))
    .slice(-MOST_PROPOSALS)
  if (proposals.length > 0) {
    projectAround(visitor.identity.checkout ?? '.', { pin: true })
    await visit(visitor, rememberEach, { inputs: proposals })
  }
  if (bytes !== conversation.bytesRead) conversation.note('read', [bytes])
}
