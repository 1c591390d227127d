import { once } from 'node:events'
import type { Command } from 'commander'
import type { ForgetOptions, Receipt } from '../../../core/govern/erasure/forget.ts'
import type { Handle } from '../../../core/handle.ts'
import { describeBriefly, memories } from '../describe.ts'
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

const PREVIEWED = 10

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
    if (mustAsk && !(await agrees(memory, request))) {
      warn('Nothing was erased.')
      process.exitCode = 1
      return
    }
    show(command, await memory.forget({ ...request, dryRun }), describe)
  })
}

async function agrees(memory: Handle, request: ForgetOptions): Promise<boolean> {
  const preview = await memory.forget({ ...request, dryRun: true })
  for (const id of request.ids?.slice(0, PREVIEWED) ?? []) {
    // One that is erased already has nothing to show.
    const item = await memory.get(id).catch(() => undefined)
    if (item) warn(describeBriefly(item))
  }
  const { confirm } = await import('@clack/prompts')
  const message = `Erase ${extent(preview)}? This cannot be undone.`
  const answer = confirm({ message, initialValue: false, output: process.stderr })
  // If the input ends, the prompt never answers.
  return (await Promise.race([answer, once(process, 'beforeExit')])) === true
}

function extent({ erased, derived }: Receipt): string {
  return memories(erased) + (derived > 0 ? ` (${derived} for citing another)` : '')
}

function describe(receipt: Receipt): string {
  if (receipt.dryRun) return `This would erase ${extent(receipt)}.`
  if (receipt.erased === 0)
    return `There was no memory to erase.\nReceipt ${receipt.id}, ${receipt.at}.`
  const bytes = receipt.scrubbed
    ? "The bytes are gone from the store's files."
    : `The bytes may still be in:\n${receipt.remains.map((place) => `  - ${place}`).join('\n')}`
  return `Erased ${extent(receipt)}. ${bytes}\nReceipt ${receipt.id}, ${receipt.at}.`
}
