import { list } from '../../core/read/list.ts'
import { brief } from '../../core/recall/brief.ts'
import { type Bundle, shownIn } from '../../core/recall/bundle.ts'
import { recall } from '../../core/recall/recall.ts'
import { checkoutAround } from '../../integrations/git/checkout.ts'
import { loadedBy } from '../../integrations/hosts/own-memory.ts'
import { EDITS } from '../../integrations/transcripts/tool-calls.ts'
import { lastingIn } from '../../model/lasting/lasting.ts'
import { LIMITS } from '../../model/limits.ts'
import { HANDOFFS } from '../../model/memory/handoff.ts'
import { KINDS } from '../../model/memory/memory.ts'
import { frame, toDriftEntry } from '../../model/prompt/frame.ts'
import { waitingInWords } from '../../model/standing/standing.ts'
import { opening } from '../../model/text/excerpt.ts'
import { toQuery } from '../../model/text/telling-parts.ts'
import { branchFor, type HookClient, visit } from './client.ts'
import type { HookContext } from './context.ts'
import { Conversation } from './conversation.ts'
import type { HookAnswer } from './event.ts'
import { NOTHING } from './event.ts'
import { noticeResult } from './outside.ts'
import { filesTouchedBy } from './touched.ts'
import type * as Writes from './writes.ts'

/** Hosts accept 10,000 characters of context, and the token estimate allows at most four characters per token. */
const BUDGETS = {
  start: { limit: 20, tokens: 2000 },
  prompt: { limit: 3, tokens: 800 },
  files: { limit: 8, tokens: 800 },
  changes: { limit: 3, tokens: 200 },
}

/** Unrequested recalls skip turns: outside its conversation, a turn misleads more than it helps. */
const UNASKED_KINDS = KINDS.filter((kind) => kind !== 'turn')

const IF_STALE =
  'A stale memory may no longer hold. Check it against the code, then revalidate it with the ' +
  'asknown tool revise, or remember what holds now with replaces.'

const IF_RIVALS =
  'Where two may disagree, trust the newer. If it makes the older untrue, say so with the asknown ' +
  'tool relate and the type supersedes; if both hold, with refines.'

/** Writing needs the whole library, so it is loaded lazily to keep prompts fast. */
export type WritesLoader = () => Promise<typeof Writes>

export async function answer(context: HookContext, loadWrites: WritesLoader): Promise<HookAnswer> {
  const { event, client, bookmark } = context
  const mayCapture = bookmark.advance()
  switch (event.hook_event_name) {
    case 'SessionStart':
    case 'SubagentStart':
      return atStart(context, loadWrites)
    case 'UserPromptSubmit':
      return atPrompt(context, loadWrites)
    case 'PreToolUse':
      return atFiles(context)
    case 'PostToolUse':
      noteEdits(context)
      await noticeResult(event, client)
      return atFiles(context)
    case 'Edited':
      noteEdits(context)
      return NOTHING
    case 'Stop':
    case 'SessionEnd':
      // Return no context, since that would make the agent continue.
      return mayCapture && event.agent_id === undefined
        ? { context: '', lines: await (await loadWrites()).atTurnEnd(context) }
        : NOTHING
    default:
      return NOTHING
  }
}

async function atStart(context: HookContext, loadWrites: WritesLoader): Promise<HookAnswer> {
  const { event, client, conversation } = context
  const { root, following } = client
  const isSubagent = event.hook_event_name === 'SubagentStart'
  Conversation.dropOld()
  if (event.source !== 'resume') conversation.note('compacted', [Date.now()])
  const follows = !isSubagent && root !== undefined && following.follows(root)
  const lines = follows
    ? await (await loadWrites()).follow(context, { withConversations: true })
    : []
  const found = await visit(client, brief, {
    ...BUDGETS.start,
    known: toldIn(conversation),
    // A subagent has its own task, so it gets no handoff.
    exceptRefs: [...loadedRefs(client), ...(isSubagent ? [HANDOFFS] : [])],
    branch: branchFor(client),
  })
  const told = await tell(
    'What Asknown remembers of this project. For more, use its recall tool.',
    found,
    context,
  )
  const waits = !isSubagent && found.waiting > 0 && waitingInWords(found.waiting)
  return {
    context: paragraphOf(told, waits),
    lines: waits ? [...lines, `Asknown: ${waits}`] : lines,
  }
}

async function atPrompt(context: HookContext, loadWrites: WritesLoader): Promise<HookAnswer> {
  const { event, client, conversation } = context
  const { prompt = '' } = event
  // A subagent's prompt is written by another agent, not by the user.
  const isUsers = event.agent_id === undefined
  const { root, following } = client
  const isBehind = root !== undefined && following.isBehind(root)
  const news = isBehind
    ? await (await loadWrites()).follow(context, { withConversations: false })
    : []
  const query = toQuery(prompt).toWellFormed().replaceAll('\0', ' ').trim()
  const options = {
    ...BUDGETS.prompt,
    unasked: true,
    kinds: UNASKED_KINDS,
    known: conversation.inContext('shown'),
    exceptRefs: loadedRefs(client),
  }
  const found = query && (await visit(client, recall, { query, ...options }, { byMeaning: true }))
  const told =
    found && (await tell('Asknown remembers this, which may bear on the prompt.', found, context))

  // Save after recalling, or the new memory would be the prompt's best match.
  const lasting = isUsers ? lastingIn(prompt) : []
  const saved = lasting.length > 0 ? await (await loadWrites()).atPrompt(context, lasting) : NOTHING
  if (isUsers && hasNoTranscript(context)) await (await loadWrites()).noteTask(context)
  return { context: paragraphOf(told, saved.context), lines: [...news, ...saved.lines] }
}

async function atFiles(context: HookContext): Promise<HookAnswer> {
  const { event, client, conversation } = context
  const touched = filesTouchedBy(event).slice(0, LIMITS.anchors)
  // A server knows a file only by its path from the root of its repository.
  const checkout = client.server && checkoutAround(client.identity.checkout ?? '.')
  const files = client.server ? touched.flatMap((file) => checkout?.locate(file) ?? []) : touched
  if (files.length === 0) return NOTHING
  const options = {
    ...BUDGETS.files,
    files,
    known: toldIn(conversation),
    exceptRefs: loadedRefs(client),
  }
  const found = await visit(client, brief, options)
  const stale = found.stale.filter((id) => !conversation.inContext('stale').includes(id))
  return {
    context: await tell('Asknown remembers this about that file.', found, context, stale),
    lines: [],
  }
}

/**
 * Formats a bundle as hook context, and records what was shown. `turnedStale` are memories that went
 * stale after being shown.
 */
async function tell(
  lead: string,
  bundle: Bundle,
  { event, client, conversation }: HookContext,
  turnedStale: readonly string[] = [],
): Promise<string> {
  const stale = [
    ...turnedStale,
    ...bundle.items.filter(({ standing }) => standing === 'stale').map(({ id }) => id),
  ]
  // A memory that was only excerpted is not marked as shown, so a later relevant prompt can still get it in full.
  const cut =
    event.hook_event_name === 'UserPromptSubmit'
      ? []
      : bundle.items.filter(({ excerpted }) => excerpted).map(({ id }) => id)
  conversation.note('cut', cut)
  conversation.note(
    'shown',
    shownIn(bundle).filter((id) => !cut.includes(id)),
  )
  conversation.note('stale', stale)
  return paragraphOf(
    bundle.text && `${lead}\n${bundle.text}`,
    bundle.items.some(({ mayDisagreeWith }) => mayDisagreeWith) && IF_RIVALS,
    turnedStale.length > 0 &&
      `Of the memories shown earlier, these are stale now: ${turnedStale.join(', ')}.`,
    stale.length > 0 && paragraphOf(IF_STALE, await changesUnder(client, stale)),
  )
}

/** The commits and the lines that have made these memories stale. */
async function changesUnder(client: HookClient, stale: readonly string[]): Promise<string> {
  const { limit, tokens } = BUDGETS.changes
  const request = { ids: stale.slice(0, limit), standings: ['stale' as const] }
  const { items } = await visit(client, list, request, { redacts: true })
  const entries = items.flatMap(({ id, reason }) =>
    (reason?.anchors ?? [])
      .filter(({ commits }) => commits)
      .slice(0, 1)
      .map((drift) => opening(`[${id}] ${toDriftEntry(drift)}`, tokens / Math.sqrt(items.length))),
  )
  return entries.length > 0 ? frame(entries) : ''
}

/** Records edited files for the handoff, since not every host's transcript can be read. */
function noteEdits({ event, client }: HookContext): void {
  if (!EDITS.test(event.tool_name ?? '')) return
  const main = new Conversation(client.address.location, { ...event, agent_id: undefined })
  main.note(
    'edited',
    filesTouchedBy(event).filter((path) => !path.includes('\n')),
  )
}

function hasNoTranscript({ event, client }: HookContext): boolean {
  return (
    !event.transcript_path &&
    event.session_id !== undefined &&
    ['cursor', 'vscode'].includes(client.identity.actor)
  )
}

function toldIn(conversation: Conversation): string[] {
  return [...conversation.inContext('cut'), ...conversation.inContext('shown')].slice(-LIMITS.batch)
}

function loadedRefs({ root, identity }: HookClient): string[] {
  return root === undefined ? [] : loadedBy(identity.actor, root)
}

function paragraphOf(...lines: (string | false)[]): string {
  return lines.filter(Boolean).join('\n')
}
