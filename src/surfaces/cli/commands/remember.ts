import type { Command } from 'commander'
import type { WriteResult } from '../../../core/write/remember.ts'
import { linesOf } from '../../../integrations/formats/lines.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type Importance, KINDS, type Kind, type Scalar } from '../../../model/memory.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import type { Scope } from '../../../model/scope.ts'
import { parseIso, toIso } from '../../../model/time.ts'
import { describeScope, paragraph } from '../describe.ts'
import {
  examples,
  metadataOption,
  oneOf,
  repeated,
  textOf,
  timeFlag,
  wholeNumber,
} from '../options.ts'
import { show } from '../output.ts'
import { withMemory, workingScope } from '../session.ts'

interface Flags {
  kind?: Kind
  importance?: Importance
  tag?: string[]
  meta?: Record<string, Scalar>
  private?: boolean
  origin?: Origin
  cites?: string[]
  speaker?: string
  thread?: string
  observedAt?: string
  validFrom?: string
  validUntil?: string
  ref?: string
  idempotencyKey?: string
}

export function addRemember(program: Command): void {
  program
    .command('remember')
    .description('Save a memory.')
    .argument('<text...>', 'what to remember, or - to read it from standard input')
    .option('--kind <kind>', `${KINDS.join(', ')} (default: note)`, oneOf(KINDS))
    .option('--importance <1-5>', 'how much it matters (default: 3)', wholeNumber)
    .option('--tag <tag>', 'a tag; can be repeated', repeated)
    .addOption(metadataOption('a field of your own; can be repeated'))
    .option('--private', 'keep it from agents and readers')
    .option(
      '--origin <origin>',
      `whose word it is: ${ORIGINS.join(', ')} (default: user)`,
      oneOf(ORIGINS),
    )
    .option('--cites <id>', 'a memory that it was derived from; can be repeated', repeated)
    .option('--speaker <name>', 'who said it')
    .option('--thread <name>', 'in which conversation')
    .option('--observed-at <time>', 'when it was said (default: now)')
    .option('--valid-from <time>', 'when it began to be true (default: when it was said)')
    .option('--valid-until <time>', 'when it stops being true')
    .option('--ref <label>', 'a label of your own, such as a URL')
    .option('--idempotency-key <key>', 'makes a retry safe')
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'remember "The staging database resets every night" --kind gotcha --tag db',
        'remember --global --kind preference "I prefer small pull requests"',
        'remember "Code freeze" --valid-from 2026-12-20 --valid-until 2027-01-04',
      ),
    )
    .action(run)
}

async function run(
  words: string[],
  { tag, meta, ...flags }: Flags,
  command: Command,
): Promise<void> {
  const typed = textOf(words, command)
  const input = {
    ...flags,
    text: typed === '-' ? await standardInput() : typed,
    tags: tag,
    metadata: meta,
    observedAt: await timeFlag(flags.observedAt, '--observed-at'),
    validFrom: await timeFlag(flags.validFrom, '--valid-from'),
    validUntil: await timeFlag(flags.validUntil, '--valid-until'),
  }
  const scope = workingScope(command, 'write')
  const result = await withMemory(command, { scope }, (memory) => memory.remember(input))
  show(command, result, () => describe(result, input, scope))
}

function describe({ id, outcome, redacted }: WriteResult, input: Flags, scope: Scope): string {
  const start = parseIso(input.validFrom ?? input.observedAt ?? '')
  return paragraph(
    outcome === 'stored'
      ? `Remembered as ${id} (${describeScope(scope)}).`
      : `Already remembered as ${id} (${describeScope(scope)}), which stays as it is.`,
    redacted.length > 0 && `Redacted: ${redacted.join(', ')}.`,
    start !== undefined &&
      start > Date.now() &&
      `It is not recalled before ${toIso(start)}. A time without an offset is UTC.`,
  )
}

/** Reading stops once the text is too long, which the store then says. */
async function standardInput(): Promise<string> {
  let text = ''
  for await (const line of linesOf(process.stdin)) {
    if (typeof line !== 'string') throw line
    text += `${line}\n`
    if (text.length > LIMITS.textBytes + 1) return text
  }
  return text.trimEnd()
}
