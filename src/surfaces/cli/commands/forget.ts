import type { Command } from 'commander'
import type { ForgetOptions, Receipt } from '../../../core/govern/erasure/forget.ts'
import type { Handle } from '../../../core/handle.ts'
import { addConsentOptions, agrees, type ConsentFlags, mustAsk } from '../consent.ts'
import { describeBriefly, memories } from '../describe.ts'
import { describeBytes } from '../describe-governance.ts'
import { examples } from '../options.ts'
import { show, warn } from '../output.ts'
import { selectionOf } from '../selection.ts'
import { withMemory } from '../session.ts'

interface Flags extends ConsentFlags {
  all?: boolean
  block: boolean
}

const PREVIEWED = 10

export function addForget(program: Command): void {
  addConsentOptions(program.command('forget'), 'only count what would be erased')
    .description('Erase memories, and all that cites them, for good.')
    .argument('[ids...]')
    .option('--all', 'erase everything within the scope that the flags give')
    .option('--no-block', 'let the same text be saved again')
    .addHelpText(
      'after',
      examples('forget m4k2x9w7q1z8c3vb --yes', 'forget --all --user alice --dry-run'),
    )
    .action(run)
}

async function run(ids: string[], flags: Flags, command: Command): Promise<void> {
  const request = { ...selectionOf(ids, flags.all, command), block: flags.block }
  const asks = mustAsk(flags, command, 'erasure')
  await withMemory(command, {}, async (memory) => {
    if (asks && !(await agreesTo(memory, request))) return
    show(command, await memory.forget({ ...request, dryRun: flags.dryRun }), describe)
  })
}

async function agreesTo(memory: Handle, request: ForgetOptions): Promise<boolean> {
  const preview = await memory.forget({ ...request, dryRun: true })
  for (const id of request.ids?.slice(0, PREVIEWED) ?? []) {
    // One that is erased already has nothing to show.
    const item = await memory.get(id).catch(() => undefined)
    if (item) warn(describeBriefly(item))
  }
  return agrees(`Erase ${extent(preview)}? This cannot be undone.`)
}

function extent({ erased, derived }: Receipt): string {
  return memories(erased) + (derived > 0 ? ` (${derived} for citing another)` : '')
}

function describe(receipt: Receipt): string {
  if (receipt.dryRun) return `This would erase ${extent(receipt)}.`
  if (receipt.erased === 0)
    return `There was no memory to erase.\nReceipt ${receipt.id}, ${receipt.at}.`
  return `Erased ${extent(receipt)}. ${describeBytes(receipt)}\nReceipt ${receipt.id}, ${receipt.at}.`
}
