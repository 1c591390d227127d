import type { Command } from 'commander'
import type { ScrubStatement } from '../../../model/audit/receipt.ts'
import { addConsentOptions, agrees, type ConsentFlags } from '../flags/consent.ts'
import { examples } from '../flags/options.ts'
import { paragraph } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { expectWholeStore, globalFlags, storeAddress } from '../store/session.ts'

export function addScrub(program: Command): void {
  addConsentOptions(program.command('scrub'), 'only say what would be locked')
    .description(
      "Clear erased bytes from the database's files, and print a signed statement of what is gone.",
    )
    .addHelpText('after', examples('scrub --dry-run', 'scrub --yes --json > statement.json'))
    .action(run)
}

async function run({ yes, dryRun }: ConsentFlags, command: Command): Promise<void> {
  expectWholeStore(command)
  const { scrub } = await import('../../../core/backup/scrub-store.ts')
  const options = { ...storeAddress(command), actor: globalFlags(command).actor ?? 'cli' }
  const plan = await scrub({ ...options, dryRun: true })
  const locks = listed('A scrub locks:', plan.locks)
  if (dryRun) return show(command, plan, () => locks)

  for (const line of locks.split('\n')) warn(line)
  // A scrub destroys no memory, so a scheduled job needs no --yes.
  if (!yes && process.stdin.isTTY && !(await agrees('Go on?'))) return
  const statement = await scrub(options)
  show(command, statement, describe)
  if (!statement.finished) process.exitCode = 1
}

function describe({ at, finished, gone, remains, key, signature }: ScrubStatement): string {
  return paragraph(
    !finished && 'The scrub did not finish.',
    gone.length > 0 && listed(`What was erased before ${at} is gone from:`, gone),
    listed('Only you can clear it from:', remains),
    `Key ${key}, signature ${signature}. For the signed statement, which "person verify" checks, add --json.`,
  )
}

function listed(heading: string, items: readonly string[]): string {
  return [heading, ...items.map((item) => `- ${item}`)].join('\n')
}
