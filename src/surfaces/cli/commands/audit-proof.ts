import { type Command, Option } from 'commander'
import { linesOf } from '../../../integrations/formats/lines.ts'
import type { Attestation } from '../../../model/audit/checkpoint.ts'
import { verifyAuditExport } from '../../../model/audit/export.ts'
import { describeFault, type Verdict } from '../../../model/audit/verdict.ts'
import { itemsOf } from '../../../model/page.ts'
import { examples } from '../flags/options.ts'
import { bytesOf, outputIn } from '../input/files.ts'
import { columns, counted, memories, paragraph } from '../output/describe.ts'
import { UNPINNED } from '../output/describe-governance.ts'
import { printLines, show, toJson } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

interface VerifyFlags {
  checkpoint?: string
  deep?: boolean
  key?: string
}

/** The commands that prove the log to someone else. */
export function addProofCommands(audit: Command): void {
  audit
    .command('verify')
    .description('Check the hash chain, and name the first bad event.')
    .argument(
      '[export]',
      'check a file from "audit export" or "audit archive" instead; needs no store',
    )
    .option(
      '--checkpoint <file>',
      "a saved checkpoint or a person's receipt, which the log must match",
    )
    .option('--deep', 'also check each stored memory against its hash in the log')
    .addOption(new Option('--key <key>', "for an export, the store's public key").conflicts('deep'))
    .addHelpText(
      'after',
      examples('audit verify --deep', 'audit verify audit.jsonl --checkpoint checkpoint.json'),
    )
    .action(verify)

  audit
    .command('checkpoint')
    .description('Verify the log, and print a signed record of its length and last hash.')
    .addHelpText('after', examples('audit checkpoint > checkpoint.json'))
    .action(async (_flags: unknown, command: Command) => {
      show(command, await withMemory(command, {}, (memory) => memory.audit.checkpoint()), toJson)
    })

  audit
    .command('export')
    .description('Print the whole log as JSON Lines that can be checked with no store.')
    .option('--names', 'include the names of actors and scopes')
    .addHelpText('after', examples('audit export > audit.jsonl'))
    .action(({ names }: { names?: boolean }, command: Command) =>
      withMemory(command, {}, (memory) =>
        printLines(itemsOf((page) => memory.audit.export({ ...page, names }))),
      ),
    )
}

async function verify(
  file: string | undefined,
  flags: VerifyFlags,
  command: Command,
): Promise<void> {
  const { deep, key } = flags
  if (file ? deep : key) command.error('error: --deep is for a store, and --key for an export.')
  const checkpoint = flags.checkpoint
    ? await outputIn<Attestation>(flags.checkpoint, 'audit checkpoint')
    : undefined
  const verdict = file
    ? await verifyAuditExport(textLines(file), { checkpoint, key })
    : await withMemory(command, {}, (memory) => memory.audit.verify({ checkpoint, deep }))
  const unanchored = file ? UNPINNED : 'The store has no record of the log to compare it with.'
  show(command, verdict, () => describe(verdict, checkpoint ? '' : unanchored))
  if (!verdict.ok) process.exitCode = 1
}

async function* textLines(file: string): AsyncGenerator<string> {
  for await (const line of linesOf(bytesOf(file))) yield String(line)
}

function describe(verdict: Verdict & { first?: number }, unanchored: string): string {
  const { ok, size, first, archived, anchored, memories: deep } = verdict
  if (!ok) {
    return paragraph(
      describeFault(verdict),
      deep !== undefined && `Wrong: ${memories(deep.faulty)}.`,
      columns(deep?.faults.map(({ id, fault }) => [id, fault]) ?? []),
    )
  }
  if (size === 0) return 'The audit log is empty. If it should not be, check --store and --tenant.'
  return paragraph(
    first
      ? `The archive is intact: events ${first} to ${size}.`
      : `The audit log is intact: ${counted(size, 'event')}.`,
    archived !== undefined && `Of those, only archives have ${archived}.`,
    deep !== undefined && `The store agrees with it: ${memories(deep.checked)}.`,
    !anchored && unanchored,
  )
}
