import type { Command } from 'commander'
import type { Receipt } from '../../../core/govern/forget.ts'
import { memories } from '../describe.ts'
import { examples } from '../options.ts'
import { show, warn } from '../output.ts'
import { selectionOf } from '../selection.ts'
import { withMemory } from '../session.ts'

interface Flags {
  all?: boolean
  yes?: boolean
  dryRun?: boolean
  block: boolean
}

export function addForget(program: Command): void {
  program
    .command('forget')
    .description('Erase memories, and all that cites them, for good.')
    .argument('[ids...]')
    .option('--all', 'erase everything within the scope that the flags give')
    .option('-y, --yes', 'do not ask first')
    .option('--dry-run', 'only count what would be erased')
    .option('--no-block', 'let the same text be saved again')
    .addHelpText(
      'after',
      examples('forget m4k2x9w7q1z8c3vb --yes', 'forget --all --user alice --dry-run'),
    )
    .action(run)
}

async function run(
  ids: string[],
  { all, yes, dryRun, block }: Flags,
  command: Command,
): Promise<void> {
  const request = { ...selectionOf(ids, all, command), block }
  const mustAsk = !yes && !dryRun
  if (mustAsk && !process.stdin.isTTY) command.error('error: erasure cannot be undone. Add --yes.')
  await withMemory(command, {}, async (memory) => {
    if (mustAsk && !(await agrees(await memory.forget({ ...request, dryRun: true })))) {
      warn('Nothing was erased.')
      process.exitCode = 1
      return
    }
    show(command, await memory.forget({ ...request, dryRun }), describe)
  })
}

async function agrees(preview: Receipt): Promise<boolean> {
  const { confirm } = await import('@clack/prompts')
  const message = `Erase ${extent(preview)}? This cannot be undone.`
  return (await confirm({ message, initialValue: false, output: process.stderr })) === true
}

function extent({ erased, derived }: Receipt): string {
  return memories(erased) + (derived > 0 ? ` (${derived} for citing another)` : '')
}

function describe(receipt: Receipt): string {
  if (receipt.dryRun) return `This would erase ${extent(receipt)}.`
  const bytes = receipt.scrubbed
    ? "The bytes are gone from the store's files."
    : 'Another program is reading the store, or the disk is full, so the bytes may still be in ' +
      'its files. Run "asknown doctor" afterwards to finish.'
  return `Erased ${extent(receipt)}. ${bytes}\nReceipt ${receipt.id}, ${receipt.at}.`
}
