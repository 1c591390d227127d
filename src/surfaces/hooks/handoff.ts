import { resolve } from 'node:path'
import type { Handle } from '../../core/handle/handle.ts'
import { branchAt } from '../../integrations/git/git.ts'
import { pathWithin } from '../../integrations/machine/path-within.ts'
import { conversationKey } from '../../integrations/project/following.ts'
import {
  type Handoff,
  handoffOf,
  partsOf,
  readHandoff,
  spellHandoff,
} from '../../model/coding/handoff.ts'
import type { Step } from '../../model/coding/step.ts'
import { unlessRefused } from '../../model/errors.ts'
import { handoffRef } from '../../model/memory/handoff.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { screen } from '../../model/screening/screen.ts'
import { stands } from '../../model/standing/standing.ts'
import { branchFor } from './client.ts'
import type { HookContext } from './context.ts'
import type { HookWriting } from './writing.ts'

/** How many of a branch's latest handoffs to search for the current one. */
const LATEST = 5

/** How many conversations' latest handoff ids are recorded. */
const MOST_NOTED = 100

/** Saves where the conversation stands, replacing the branch's previous handoff. Does nothing outside a repository. */
export async function handOff(
  writing: HookWriting,
  context: HookContext,
  steps: readonly Step[],
): Promise<void> {
  const { event, client } = context
  if (client.root === undefined || writing.scope.project === undefined) return
  const { agent, root } = writing
  const branch = branchAt(root)
  const place = {
    kind: 'progress',
    ref: handoffRef(branchFor(client)),
    thread: event.session_id,
  } as const
  const { items } = await agent.list({
    ref: place.ref,
    kinds: [place.kind],
    origin: 'agent',
    exactScope: true,
    limit: LATEST,
  })
  const previous = items.find(({ standing }) => stands(standing))

  const fresh = await sinceErasure(agent, context, steps)
  const own = previous?.thread === place.thread && previous ? readHandoff(previous.text) : {}
  const now = handoffOf(
    fresh.map((step) => withPathsFrom(root, step.cwd ?? event.cwd ?? root, step)),
  )
  // Without a transcript, each event has only part of the handoff, so merge it with the previous one.
  const isPart = !fresh.some((step) => 'offset' in step || step.at !== undefined)
  const whole = isPart
    ? { ...own, ...now, ...(own.task && { task: own.task, request: now.task ?? own.request }) }
    : now
  const handoff: Handoff = Object.fromEntries(partsOf(whole).filter(([, text]) => !isSuspect(text)))
  if (!(handoff.task ?? handoff.files ?? handoff.todo ?? (isPart ? handoff.closing : undefined)))
    return

  // If the closing words repeat a page or a tool's output, the handoff loses the origin `agent`. Then retry without them.
  for (const version of [handoff, { task: handoff.task, files: handoff.files }]) {
    const text = spellHandoff(version, branch)
    if (text === previous?.text) return
    const saved = await unlessRefused(agent.remember({ ...place, text, replaces: previous?.id }))
    if (!saved) return
    const [kept] = (await agent.list({ ids: [saved.id], origin: 'agent' })).items
    if (kept && stands(kept.standing)) return note(writing, context, saved.id, steps.length)
    await unlessRefused(agent.retract(saved.id))
  }
}

function note(
  { host }: HookWriting,
  { event, client, conversation }: HookContext,
  id: string,
  steps: number,
): void {
  conversation.note('handoff', [`${id} ${steps}`])
  const key = conversationKey(host, event.session_id ?? '')
  client.following.update(({ handoffs }) => ({
    handoffs: Object.fromEntries(Object.entries({ ...handoffs, [key]: id }).slice(-MOST_NOTED)),
  }))
}

/** If this conversation's handoff was erased, drops the steps that it was made from. */
async function sinceErasure(
  agent: Handle,
  { conversation }: HookContext,
  steps: readonly Step[],
): Promise<readonly Step[]> {
  const [id, count = ''] = conversation.noted('handoff').at(-1)?.split(' ') ?? []
  if (id !== undefined && (await agent.list({ ids: [id] })).items.length === 0)
    conversation.note('erased', [count])
  return steps.slice(Number(conversation.noted('erased').at(-1) ?? 0))
}

/** A file outside the repository is left out. */
function withPathsFrom(root: string, folder: string, step: Step): Step {
  if (!('edited' in step)) return step
  return {
    ...step,
    edited: step.edited.flatMap((path) => pathWithin(root, resolve(folder, path)) ?? []),
  }
}

/** Whether injection screening would flag the text. That would lower the trust of the host, which only relays it. */
function isSuspect(text: string): boolean {
  return screen(memoryInput.parse({ text }), 'agent') !== undefined
}
