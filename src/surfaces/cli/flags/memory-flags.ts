import type { Command } from 'commander'
import { linesOf } from '../../../integrations/formats/lines.ts'
import type { ClaimInput } from '../../../model/facts/claim.ts'
import type { Condition } from '../../../model/facts/condition.ts'
import type { Scalar } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type Importance, KINDS, type Kind } from '../../../model/memory/memory.ts'
import type { MemoryInput } from '../../../model/memory/memory-input.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import { SCOPE_FIELDS, type ScopeField } from '../../../model/scope.ts'
import { timeFlag } from './moment.ts'
import { metadataOption, oneOf, repeated, severalOf, textOf, wholeNumber } from './options.ts'
import { claimOption, conditionOption } from './values.ts'

export interface MemoryFlags {
  kind?: Kind
  importance?: Importance
  tag?: string[]
  meta?: Record<string, Scalar>
  private?: boolean
  origin?: Origin
  cites?: string[]
  anchor?: string[]
  across?: ScopeField[]
  propose?: boolean
  replaces?: string
  claim?: ClaimInput[]
  subject?: string
  when?: Condition
  unless?: Condition
  speaker?: string
  thread?: string
  observedAt?: string
  validFrom?: string
  validUntil?: string
  ref?: string
  idempotencyKey?: string
}

/** The text and the flags of a command that saves a memory. */
export function addMemoryOptions(command: Command): Command {
  return command
    .argument('<text...>', 'what to remember, or - to read it from standard input')
    .option('--kind <kind>', KINDS.join(', '), oneOf(KINDS))
    .option('--importance <1-5>', 'how much it matters; 3 is ordinary', wholeNumber)
    .option('--tag <tag>', 'a tag; can be repeated', repeated)
    .addOption(metadataOption('a custom metadata field; can be repeated'))
    .option('--private', 'hide the memory from agents and readers')
    .option(
      '--origin <origin>',
      `who the statement comes from: ${ORIGINS.join(', ')} (default: user)`,
      oneOf(ORIGINS),
    )
    .option('--cites <id>', 'a memory that it was derived from; can be repeated', repeated)
    .option('--replaces <id>', 'a memory that was true until this one began')
    .option(
      '--anchor <path>',
      'a file or file#symbol that it depends on; can be repeated',
      repeated,
    )
    .option(
      '--across <field>',
      'drop this field of the scope, so that more readers see it; can be repeated',
      severalOf(SCOPE_FIELDS),
    )
    .option('--propose', 'hold the memory for review')
    .addOption(claimOption())
    .option('--subject <subject>', 'whom or what the claims are about')
    .addOption(
      conditionOption(
        '--when',
        'the claims apply only if name=value or name>=value; can be repeated',
      ),
    )
    .addOption(
      conditionOption('--unless', 'the claims do not apply if this test matches; can be repeated'),
    )
    .option('--speaker <name>', 'who said it')
    .option('--thread <name>', 'in which conversation')
    .option('--observed-at <time>', 'when it was said')
    .option('--valid-from <time>', 'when it began to be true, if not when it was said')
    .option('--valid-until <time>', 'when it stops being true')
    .option('--ref <label>', 'a label of your own, such as a URL')
    .option('--idempotency-key <key>', 'makes a retry safe')
    .allowUnknownOption()
}

export async function inputOf(
  words: readonly string[],
  { tag, anchor, meta, claim, subject, when, unless, ...flags }: MemoryFlags,
  command: Command,
): Promise<MemoryInput> {
  if (!claim && (subject ?? when ?? unless) !== undefined)
    command.error('error: --subject, --when and --unless need a --claim.')
  const typed = textOf(words, command)
  return {
    ...flags,
    text: typed === '-' ? await standardInput() : typed,
    tags: tag,
    anchors: anchor,
    metadata: meta,
    claims: claim?.map((own) => ({ subject, when, unless, ...own })),
    observedAt: await timeFlag(flags.observedAt, '--observed-at', command),
    validFrom: await timeFlag(flags.validFrom, '--valid-from', command),
    validUntil: await timeFlag(flags.validUntil, '--valid-until', command),
  }
}

/** Stops reading once the text is over the limit. The store then reports the error. */
async function standardInput(): Promise<string> {
  let text = ''
  for await (const line of linesOf(process.stdin)) {
    if (typeof line !== 'string') throw line
    text += `${line}\n`
    if (text.length > LIMITS.textBytes + 1) return text
  }
  return text.trimEnd()
}
