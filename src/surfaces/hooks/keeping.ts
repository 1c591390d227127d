import {
  conversationRef,
  type Instruction,
  keepInstructions,
} from '../../integrations/project/instructions.ts'
import { keyBy } from '../../model/collections.ts'
import type { Lasting } from '../../model/lasting/lasting.ts'
import { memoryInput } from '../../model/memory/memory-input.ts'
import { screen } from '../../model/screening/screen.ts'
import { redactText } from '../../model/secrets/redaction.ts'
import { opening } from '../../model/text/excerpt.ts'
import type { HookWriting } from './writing.ts'

/** Larger numbers would flood the review queue and the user's terminal. */
const MOST_PROPOSALS = 5
const MOST_LINES = 5

const TOKENS_SHOWN = 40

/** Saves confident matches at once, as the user's instructions. Proposes the rest for review, with the origin `agent`. */
export async function keep(
  writing: HookWriting,
  conversation: string | undefined,
  found: readonly Lasting[],
  options?: { isTypedNow: boolean },
): Promise<Instruction[]> {
  const lasting = [...keyBy(found, ({ text }) => text).values()].map((one) => ({
    ...one,
    text: redactText(one.text.toWellFormed().replaceAll('\0', ' '), []),
  }))
  const proposals = lasting
    .flatMap(({ text, kind, isSure }) =>
      isSure
        ? []
        : {
            text,
            kind,
            propose: true,
            ref: conversationRef({ host: writing.host, id: conversation }),
          },
    )
    // Drop text that screening would flag. That would lower the trust of the host, which only relays it.
    .filter((proposal) => !screen(memoryInput.parse(proposal), 'agent'))
    .slice(-MOST_PROPOSALS)
  if (proposals.length > 0) await writing.agent.rememberEach(proposals)
  return keepInstructions(
    writing,
    { host: writing.host, id: conversation },
    lasting.filter(({ isSure }) => isSure),
    options,
  )
}

/** Tells the user which instructions were saved, and how to retract them. */
export function describeKept(instructions: readonly Instruction[]): string[] {
  const fresh = instructions.filter(({ isNew }) => isNew)
  const lines = fresh.slice(0, MOST_LINES).map(({ id, text }) => {
    const words = opening(text.replace(/\s+/g, ' '), TOKENS_SHOWN)
    return `Asknown will remember: "${words}" To take it back: asknown retract ${id}`
  })
  const more = fresh.length - lines.length
  return more > 0
    ? [...lines, `And ${more} more. To see them: asknown list --ref conversations`]
    : lines
}
