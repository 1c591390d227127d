import type { Handle } from '../../core/handle/handle.ts'
import { passagesOf } from '../../model/coding/passages.ts'
import { isSaid, type Step } from '../../model/coding/step.ts'
import { conclusionsIn } from '../../model/lasting/conclusions.ts'
import { lastingIn } from '../../model/lasting/lasting.ts'
import { LIMITS } from '../../model/limits.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { stands } from '../../model/standing/standing.ts'
import type { PastConversation } from '../transcripts/past.ts'
import { conversationRef, type Instruction, keepInstructions } from './instructions.ts'
import { FILLER, type Workspace } from './workspace.ts'

/** Saves the user's instructions from some steps of a conversation, and passages that cite those instructions. */
export async function applyConversation(
  workspace: Workspace,
  conversation: PastConversation,
  given: readonly Step[],
): Promise<{ added: number; instructions: Instruction[] }> {
  // Redact first, since a secret that is split across passages would not be recognised.
  const steps = given.map((step) =>
    isSaid(step) ? { ...step, text: redactText(step.text, []) } : step,
  )
  const said = steps.flatMap((step) =>
    isSaid(step) && step.speaker === 'user'
      ? lastingIn(step.text).flatMap((one) => (one.isSure ? { ...one, at: step.at } : []))
      : [],
  )
  const instructions = await keepInstructions(workspace, conversation, said)

  const memory = workspace.as(FILLER)
  const ids = instructions.flatMap(({ id }) => id ?? [])
  const { items } = ids.length > 0 ? await memory.list({ ids, limit: ids.length }) : { items: [] }
  const holds = ({ id }: Instruction): boolean =>
    items.some((item) => item.id === id && stands(item.standing))
  const takenBack = instructions.filter((one) => !holds(one)).map(({ text }) => text)
  const inputs = passagesOf(
    withoutExchanges(steps, takenBack),
    await erasedAmong(memory, steps),
  ).map(({ text, at }) => ({
    text,
    kind: 'document',
    origin: 'agent',
    ref: conversationRef(conversation),
    observedAt: new Date(Math.min(at ?? conversation.updatedAt, Date.now())),
    cites: instructions.flatMap((one) => (holds(one) && text.includes(one.text) && one.id) || []),
  }))
  const results = inputs.length > 0 ? await memory.rememberEach(inputs) : []
  const fresh = instructions.filter(({ isNew }) => isNew)
  return {
    added: fresh.length + results.filter(({ outcome }) => outcome === 'stored').length,
    instructions: fresh,
  }
}

/** Drops each message with a retracted instruction, and the answer to it, which often repeats the instruction. */
function withoutExchanges(steps: readonly Step[], takenBack: readonly string[]): Step[] {
  let isOut = false
  return steps.filter((step) => {
    if (isSaid(step) && step.speaker === 'user')
      isOut = lastingIn(step.text).some(({ text }) => takenBack.includes(text))
    return !isOut
  })
}

/** The sentences of these steps that a hook had proposed, and that the user has since erased. */
async function erasedAmong(memory: Handle, steps: readonly Step[]): Promise<string[]> {
  const proposed = steps
    .filter(isSaid)
    .flatMap(({ speaker, text }) => (speaker === 'user' ? lastingIn(text) : conclusionsIn(text)))
    .slice(-LIMITS.pageItems)
  if (proposed.length === 0) return []
  const { texts = [] } = await memory.erasures({ texts: proposed.map(({ text }) => ({ text })) })
  return texts.flatMap((at) => proposed[at]?.text ?? [])
}
