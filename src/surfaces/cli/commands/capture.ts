import type { Command } from 'commander'
import type { CaptureResult } from '../../../core/extraction/capture.ts'
import type { CaptureOptions } from '../../../core/extraction/sent-turns.ts'
import type { Message } from '../../../model/conversation/messages.ts'
import type { Scalar } from '../../../model/json.ts'
import { SCOPE_FIELDS } from '../../../model/scope.ts'
import { timeFlag } from '../flags/moment.ts'
import {
  addFilterOptions,
  examples,
  type FilterFlags,
  filterOf,
  metadataOption,
  oneOf,
  repeated,
  severalOf,
} from '../flags/options.ts'
import { bytesOf } from '../input/files.ts'
import { counted, describeScope, inline, paragraph } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { refMeant } from '../sources/source-label.ts'
import { extractPending } from '../store/extract-pending.ts'
import { withMemory, workingScope } from '../store/session.ts'

interface Flags extends Omit<CaptureOptions, 'tags' | 'metadata' | 'observedAt'> {
  tag?: string[]
  meta?: Record<string, Scalar>
  observedAt?: string
}

export function addCapture(program: Command): void {
  program
    .command('capture')
    .description("Save a conversation's new turns, and extract facts from them.")
    .argument('<file>', 'chat messages as JSON or JSON Lines, or - for standard input')
    .requiredOption('--thread <name>', 'the conversation')
    .option('--self <name>', "the user's name in the messages (default: that of --user)")
    .option('--append', 'treat every message as new, even if it repeats a stored turn')
    .option(
      '--tools <origin>',
      'save tool results, with the origin external or tool (default: skip)',
      oneOf(['external', 'tool', 'skip']),
    )
    .option(
      '--extract <turns>',
      "which turns to extract from: own (the user's; default), all or none",
      oneOf(['all', 'own', 'none']),
    )
    .option('--private', 'hide the turns from agents and readers')
    .option('--tag <tag>', 'a tag; can be repeated', repeated)
    .addOption(metadataOption('a custom metadata field; can be repeated'))
    .option(
      '--across <field>',
      'drop this field of the scope; can be repeated',
      severalOf(SCOPE_FIELDS),
    )
    .option('--observed-at <time>', 'the time for messages that have no timestamp (default: now)')
    .addHelpText('after', examples('capture chat.json --thread chat-7 --user alice --global'))
    .action(async (file: string, { tag, meta, ...flags }: Flags, command: Command) => {
      const observedAt = await timeFlag(flags.observedAt, '--observed-at', command)
      const messages = await messagesIn(file)
      const scope = workingScope(command, 'write')
      await withMemory(command, { scope }, async (memory, store) => {
        const result = await memory.capture(messages, {
          ...flags,
          tags: tag,
          metadata: meta,
          observedAt,
        })
        show(command, result, () => describe(result, describeScope(scope)))
        for (const { position, message } of result.refused)
          warn(`Message ${position + 1} was left out: ${message}`)
        if (result.refused.length > 0) process.exitCode = 1
        await extractPending(store)
      })
    })
}

export function addReprocess(program: Command): void {
  const command = program
    .command('reprocess')
    .description(
      'Run the current extractor on turns that a different extractor read, or whose extraction failed.',
    )
    .argument('[ids...]', 'only these turns, even if the current extractor has read them')
    .option('--from <extractor>', 'only turns that this extractor has read')
    .option('--unread', 'also turns that no extractor was given, such as imported ones')
    .option('--dry-run', 'only count the turns')
  type Flags = FilterFlags & { from?: string; unread?: boolean; dryRun?: boolean }
  addFilterOptions(command, { kinds: false })
    .addHelpText('after', examples('reprocess --dry-run', 'reprocess --unread --ref chats.zip'))
    .action(async (ids: string[], flags: Flags) => {
      const { kinds: _, ...filter } = await filterOf(flags, command)
      const { from, unread, dryRun } = flags
      await withMemory(command, {}, async (memory, store) => {
        const ref = await refMeant(memory, flags.ref)
        const result = await memory.reprocess({
          ...filter,
          ref,
          from,
          unread,
          dryRun,
          ...(ids.length > 0 && { ids }),
        })
        const turns = `${counted(result.queued, 'turn')} for ${inline(result.extractor)}`
        show(command, result, () => `${dryRun ? 'Would queue' : 'Queued'} ${turns}.`)
        if (!dryRun) await extractPending(store)
      })
    })
}

async function messagesIn(name: string): Promise<Message[]> {
  const { SourceFile } = await import('../../../integrations/formats/source-file.ts')
  const { readConversation } = await import('../../../integrations/formats/conversation.ts')
  const file = await SourceFile.open(bytesOf(name))
  return readConversation(file).finally(() => file.close())
}

function describe(
  { stored, known, erased, skipped, held, others, redacted }: CaptureResult,
  where: string,
): string {
  const rest = Object.entries({
    'already there': known,
    'erased before': erased,
    'with nothing to store': skipped,
  })
  return paragraph(
    `Captured ${counted(stored, 'new turn')} (${where}).`,
    ...rest.map(([what, count]) => count > 0 && `Left out, as ${what}: ${count}.`),
    held > 0 && `Waiting for review: ${held}. See "asknown review".`,
    others > 0 &&
      `Turns attributed to other people: ${others}. If one of them is the user, name them with --self.`,
    redacted.length > 0 && `Redacted: ${redacted.join(', ')}.`,
  )
}
