import { catchUp } from '../../integrations/project/catch-up.ts'
import { removalInWords } from '../../integrations/project/shared.ts'
import { isSaid } from '../../model/coding/step.ts'
import { messageOf } from '../../model/errors.ts'
import { conclusionsIn } from '../../model/lasting/conclusions.ts'
import { type Lasting, lastingIn } from '../../model/lasting/lasting.ts'
import type { HookContext } from './context.ts'
import type { HookAnswer } from './event.ts'
import { handOff } from './handoff.ts'
import { describeKept, keep } from './keeping.ts'
import { stepsOf } from './steps.ts'
import { withWriting } from './writing.ts'

/** Milliseconds after which a hook starts reading no further source. */
const CATCH_UP = { atStart: 4000, atPrompt: 1500 }

/**
 * Imports the project's latest changes, and returns messages for the user. It never throws, so the
 * agent still gets its brief.
 */
export async function follow(
  { event, client, bookmark }: HookContext,
  { withConversations }: { withConversations: boolean },
): Promise<string[]> {
  const conversations = withConversations
    ? { wasOff: bookmark.wasOff, except: event.session_id }
    : undefined
  const until = Date.now() + CATCH_UP[withConversations ? 'atStart' : 'atPrompt']
  try {
    const { instructions, removed, problems } = await withWriting(client, (writing) =>
      catchUp(writing, client.following, { conversations, until }),
    )
    return [
      ...describeKept(instructions),
      ...[...removed.map(removalInWords), ...problems].map((line) => `Asknown: ${line}`),
    ]
  } catch (error) {
    return [`Asknown could not read the project's sources. ${messageOf(error)}`]
  }
}

/** Saves the prompt's lasting instructions. The model is told, so that it does not save them again. */
export async function atPrompt(
  { event, client, conversation }: HookContext,
  lasting: readonly Lasting[],
): Promise<HookAnswer> {
  const kept = await withWriting(client, (writing) =>
    keep(writing, event.session_id, lasting, { isTypedNow: true }),
  )
  const ids = kept.flatMap(({ id }) => id ?? [])
  conversation.note('shown', ids)
  const saved = kept.flatMap(({ id, isNew }) => (isNew ? `[${id}]` : []))
  const context =
    saved.length > 0
      ? `Asknown has saved the user's instruction as ${saved.join(' ')}. Do not save it again.`
      : ''
  return { context, lines: describeKept(kept) }
}

/** Records the task in the handoff. If a host's transcript cannot be read, only the prompt event has the task. */
export async function noteTask(context: HookContext): Promise<void> {
  const text = context.event.prompt ?? ''
  await withWriting(context.client, (writing) =>
    handOff(writing, context, [{ speaker: 'user', text }]),
  )
}

/** Saves lasting statements from the unread steps, and updates the handoff. */
export async function atTurnEnd(context: HookContext): Promise<string[]> {
  const { event, client } = context
  const { all, unread, move } = stepsOf(context)
  const lasting = unread
    .filter(isSaid)
    .flatMap(({ speaker, text }) => (speaker === 'user' ? lastingIn(text) : conclusionsIn(text)))
  const hasNews = unread.length > 0 || event.hook_event_name === 'Stop'
  const kept = !hasNews
    ? []
    : await withWriting(client, async (writing) => {
        const instructions = await keep(writing, event.session_id, lasting)
        await handOff(writing, context, all)
        return instructions
      })
  move()
  return describeKept(kept)
}
