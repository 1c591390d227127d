import { type Command, Option } from 'commander'
import type { ForgetOptions, ForgetResult } from '../../../core/govern/erasure/forget.ts'
import type { Handle } from '../../../core/handle/handle.ts'
import { addConsentOptions, agrees, type ConsentFlags, mustAsk } from '../flags/consent.ts'
import { examples, single } from '../flags/options.ts'
import { selectionOf } from '../flags/selection.ts'
import { describeBriefly, describeScope, inline, memories, paragraph } from '../output/describe.ts'
import { describeBytes, describeInferred } from '../output/describe-governance.ts'
import { show, warn } from '../output/output.ts'
import { sourcesMeant } from '../sources/source-erasure.ts'
import { expectNoWriterAsActor, withHandles, withMemory } from '../store/session.ts'

interface Flags extends ConsentFlags {
  all?: boolean
  ref?: string
  by?: string
  subject?: string
  thread?: string
  block: boolean
}

const PREVIEWED = 10

export function addForget(program: Command): void {
  addConsentOptions(program.command('forget'), 'only count what would be erased')
    .description('Permanently erase memories, and every memory that quotes or cites them.')
    .argument('[ids...]')
    .option(
      '--ref <source>',
      'erase what came from a source: a ref, or the path of an imported file',
    )
    .option(
      '--all',
      'erase everything within the scope that the flags give; with --ref, in every project',
    )
    .addOption(
      new Option(
        '--by <actor>',
        'erase what this actor wrote, within the scope that the flags give',
      )
        .argParser(single)
        .conflicts(['ref', 'all']),
    )
    .addOption(
      new Option(
        '--subject <words>',
        'erase what the --user has said on this subject, with the replies and facts',
      ).conflicts(['ref', 'all', 'by', 'thread']),
    )
    .addOption(
      new Option('--thread <name>', 'erase one conversation').conflicts(['ref', 'all', 'by']),
    )
    .option('--no-block', 'let the same text be saved again')
    .addHelpText(
      'after',
      examples(
        'forget m4k2x9w7q1z8c3vb --yes',
        'forget --ref NOTES.md',
        'forget --subject "my diabetes" --user alice --dry-run',
        'forget --all --user alice --dry-run',
      ),
    )
    .action(run)
}

async function run(ids: string[], flags: Flags, command: Command): Promise<void> {
  const { ref, by: actor, subject, thread, all, block } = flags
  const [other] = (['ref', 'by', 'subject', 'thread'] as const).filter(
    (name) => flags[name] !== undefined,
  )
  if (ids.length > 0 && other) command.error(`error: give either ids or --${other}.`)
  if (ref !== undefined) return forgetSource(ref, flags, command)
  const request = {
    ...(other ? { actor, subject, thread } : selectionOf(ids, all, command)),
    block,
  }
  const asks = mustAsk(flags, command, 'erasure')
  await withMemory(command, {}, async (memory) => {
    if (all) await expectNoWriterAsActor(command, memory, '--by in place of --all')
    if (asks && !(await agreesTo(memory, request))) return
    const receipt = await memory.forget({ ...request, dryRun: flags.dryRun })
    // `--subject` selects memories by search, so a dry run shows which ones matched.
    const chosen = await Promise.all(((subject && receipt.ids) || []).map((id) => memory.get(id)))
    show(command, receipt, () =>
      paragraph(describe(receipt), ...chosen.map((item) => describeBriefly(item))),
    )
  })
}

async function forgetSource(typed: string, flags: Flags, command: Command): Promise<void> {
  const asks = mustAsk(flags, command, 'erasure')
  await withHandles(command, async (as) => {
    const sources = await sourcesMeant(typed, { as, command, everywhere: flags.all === true })
    const forget = async (dryRun?: boolean): Promise<ForgetResult[]> => {
      const receipts: ForgetResult[] = []
      for (const { ref, scope } of sources)
        receipts.push(await as({ scope }).forget({ ref, block: flags.block, dryRun }))
      return receipts
    }
    if (asks) {
      for (const { ref, scope } of sources) warn(`${inline(ref)} (${describeScope(scope)})`)
      if (!(await agreesToErase(together(await forget(true))))) return
    }
    const receipts = await forget(flags.dryRun)
    show(command, together(receipts), () => receipts.map(describe).join('\n'))
  })
}

/** A file with two labels needs two erasures. Returns the last receipt, with the counts summed. */
function together(
  receipts: readonly ForgetResult[],
): ForgetResult & { receipts?: readonly ForgetResult[] } {
  return receipts.reduce((before, last) => ({
    ...last,
    erased: before.erased + last.erased,
    derived: before.derived + last.derived,
    receipts,
  }))
}

function agreesToErase(preview: ForgetResult): Promise<boolean> {
  const doubts = describeInferred(preview)
  if (doubts) warn(doubts)
  return agrees(`Erase ${extent(preview)}? This cannot be undone.`)
}

async function agreesTo(memory: Handle, request: ForgetOptions): Promise<boolean> {
  const preview = await memory.forget({ ...request, dryRun: true })
  for (const id of ((request.ids || request.subject) && preview.ids?.slice(0, PREVIEWED)) || [])
    warn(describeBriefly(await memory.get(id)))
  return agreesToErase(preview)
}

function extent({ erased, derived }: ForgetResult): string {
  return (
    memories(erased) +
    (derived > 0 ? ` (including ${derived} for quoting or citing a selected memory)` : '')
  )
}

function describe(receipt: ForgetResult): string {
  if (receipt.dryRun)
    return paragraph(
      `This would erase ${extent(receipt)}.`,
      receipt.derived > 0 && (receipt.ids ?? []).join('\n'),
      describeInferred(receipt),
    )
  const logged = `It is logged as event ${receipt.id}, at ${receipt.at}.`
  if (receipt.erased === 0) return `There was no memory to erase.\n${logged}`
  return `Erased ${extent(receipt)}. ${describeBytes(receipt)}\n${logged}`
}
